//! Each format's reader, through `parse`.

mod formats;
mod misread;
mod office;
mod pictures;
mod support;
mod vault;
