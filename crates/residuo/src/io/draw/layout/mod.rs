//! Giving the nodes, arrows and labels of a diagram their places.

mod columns;
#[cfg(feature = "graphviz")]
mod graphviz;
mod layered;

use std::time::Duration;

use super::diagram::{Diagram, Edge, Node, Rim};
use super::svg::{Point, point, text_size};
use crate::{Context, Result};

/// How long Graphviz may take over all the diagrams of one picture.
const TIME_ALLOWED: Duration = Duration::from_secs(3);
/// The radius of a node with little text, from the least busy to the busiest.
const RADII: (f64, f64) = (17.0, 44.0);

/// Where everything in a diagram goes, from its top left corner.
pub(super) struct Placement {
    pub size: Point,
    pub centres: Vec<Point>,
    pub routes: Vec<Route>,
    /// The name of the layout.
    pub made_by: &'static str,
}

#[derive(Clone, Default)]
pub(super) struct Route {
    /// One or more cubic Bézier curves, from the rim of the source to the rim of the target.
    pub curve: Vec<Point>,
    /// The centre of the label.
    pub label: Point,
}

/// Gives Graphviz's layouts for as long as they come in time, and otherwise our own.
pub(super) struct Placer {
    #[cfg_attr(not(feature = "graphviz"), expect(dead_code))]
    time_left: Duration,
}

impl Placer {
    pub fn new(use_graphviz: bool) -> Self {
        Self { time_left: if use_graphviz { TIME_ALLOWED } else { Duration::ZERO } }
    }

    pub fn place(&mut self, diagram: &Diagram, context: &Context) -> Result<Placement> {
        #[cfg(feature = "graphviz")]
        if let Some(placement) = graphviz::place(diagram, &mut self.time_left, context) {
            return Ok(placement);
        }
        layered::place(diagram, context)
    }
}

/// Half the width and half the height of the ellipse that holds a node's text.
pub(super) fn radii(node: &Node) -> Point {
    let rim = match node.rim {
        Rim::None => return point(1.0, 1.0),
        Rim::Double => 4.0,
        Rim::Single | Rim::Failure => 0.0,
    };
    let text = text_size(&node.lines);
    let height = (text.y * 0.5 + 7.0).max((2.4 * node.degree as f64).clamp(RADII.0, RADII.1));
    let stretch = if node.lines.len() > 1 { 0.66 } else { 0.54 };
    point((text.x * stretch + 5.0).max(height) + rim, height + rim)
}

/// The room for an edge's label, with a little to spare around it.
fn label_size(edge: &Edge) -> Point {
    match edge.label.lines.is_empty() {
        true => Point::default(),
        false => text_size(&edge.label.lines) + point(8.0, 2.0),
    }
}
