use crate::{Boundary, Delegation, Turn};
pub struct Overlap;
impl Overlap {
    pub fn find(_: &[Turn], _: &[Delegation]) -> Self { Self }
    pub fn measure(&self, _: &Delegation) -> Option<Boundary> { None }
}
