//! Many of a key's items, drawn from together.

mod draws;
mod ids;
mod running;

pub(crate) use draws::Draws;
pub(crate) use ids::IdList;
pub use ids::Ids;
pub use running::Items;
