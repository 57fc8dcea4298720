//! Word, PowerPoint and Excel in their Open XML formats.

pub mod docx;
mod math;
pub mod pptx;
pub mod xlsx;
