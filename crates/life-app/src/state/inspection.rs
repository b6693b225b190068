//! What the Why? page is about.

use life_sim::{AgentView, Diagnostic, Interrupt, Point};

use crate::edit::Camera;

/// A click picks the nearest agent within this many points, or within its cell.
const PICKING_DISTANCE: f32 = 8.0;

#[derive(Default)]
pub(crate) struct Inspection {
    pub(crate) pinned: Option<Point>,
    /// The cell that was last under the pointer.
    pub(crate) pointed: Option<Point>,
    pub(crate) agent: Option<u64>,
    pub(crate) camera_follows: bool,
}

impl Inspection {
    /// Pins the agent nearest to `cell`, or else the cell. A cell that was pinned is unpinned.
    pub(crate) fn pin(&mut self, cell: Point, agents: &AgentView, camera: &Camera) {
        let agents = if let AgentView::Each(agents) = agents { agents.as_slice() } else { &[] };
        let distance = |at| camera.centre_of(at).distance(camera.centre_of(cell));
        let near = agents.iter().filter(|agent| distance(agent.at) < PICKING_DISTANCE);
        self.agent = near.min_by(|a, b| distance(a.at).total_cmp(&distance(b.at))).map(|agent| agent.id);
        self.pinned = (self.agent.is_none() && self.pinned != Some(cell)).then_some(cell);
    }
}

/// A search for what an object is. Dropping it stops the search.
pub(crate) struct Identification {
    /// "The selection at generation 12".
    pub(crate) subject: String,
    /// A headline and a few more lines, once known.
    pub(crate) answer: Option<Result<String, Diagnostic>>,
    pub(crate) interrupt: Interrupt,
}

impl Drop for Identification {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}
