//! A spatial index that finds the boxes which touch a given box, so that no step of a build is quadratic.

use wandwork_package::portable::Float;

use crate::polygon::Aabb;

const ITEMS_PER_LEAF: usize = 8;

/// A bounding volume hierarchy over numbered boxes.
pub(crate) struct BoxIndex {
    bounds: Aabb,
    content: Content,
}

enum Content {
    Items(Vec<(usize, Aabb)>),
    Halves(Box<[BoxIndex; 2]>),
}

impl BoxIndex {
    pub(crate) fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        Self::of(&mut boxes.into_iter().enumerate().collect::<Vec<_>>())
    }

    fn of(items: &mut [(usize, Aabb)]) -> Self {
        let bounds = items.iter().map(|item| item.1).fold(Aabb::EMPTY, Aabb::union);
        if items.len() <= ITEMS_PER_LEAF {
            return Self { bounds, content: Content::Items(items.to_vec()) };
        }
        let centres = Aabb::around(items.iter().map(|item| item.1.min + item.1.max));
        let (axis, middle) = ((centres.max - centres.min).max_position(), items.len() / 2);
        let place = |item: &(usize, Aabb)| item.1.min[axis] + item.1.max[axis];
        items.select_nth_unstable_by(middle, |a, b| place(a).order(&place(b)));
        let (low, high) = items.split_at_mut(middle);
        Self { bounds, content: Content::Halves(Box::new([Self::of(low), Self::of(high)])) }
    }

    /// The numbers of the boxes that touch `query`, in ascending order.
    pub(crate) fn touching(&self, query: Aabb) -> Vec<usize> {
        let mut found = Vec::new();
        self.collect(query, &mut found);
        found.sort_unstable();
        found
    }

    fn collect(&self, query: Aabb, found: &mut Vec<usize>) {
        match &self.content {
            _ if !self.bounds.touches(query) => {}
            Content::Items(items) => {
                found.extend(items.iter().filter(|item| item.1.touches(query)).map(|item| item.0))
            }
            Content::Halves(halves) => {
                for half in halves.iter() {
                    half.collect(query, found);
                }
            }
        }
    }
}
