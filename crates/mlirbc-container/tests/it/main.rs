//! The container, on files that are built here by its own writers or byte by byte.

mod damage;
mod files;
mod layout;
mod use_orders;
