//! The agents in view, as every front end and every picture draws them.

use life_agents::{Agent, Appearance, Heading};
use life_core::{Point, Rect, Viewport};
use life_expr::Unary;
use life_model::World;
use life_source::Diagnostic;

/// The most agents in view that are listed one by one.
pub(crate) const MAX_MARKS: usize = 20_000;
/// How many cells a figure can reach from its own.
const FURTHEST_REACH: u32 = 60;

/// One agent in view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentMark {
    /// Its id.
    pub id: u64,
    /// The index of its species.
    pub species: usize,
    /// Its cell.
    pub at: Point,
    /// The way that it faces, to the nearest eighth of a turn.
    pub heading: Heading,
    /// How far it is to the right of its cell's centre and below it, in cells.
    pub offset: [f32; 2],
    /// The way that it faces, in degrees clockwise from north.
    pub bearing: f32,
    /// Its red, green and blue.
    pub color: [u8; 3],
    /// Its width in cells.
    pub size: f32,
}

// Every number in it is finite.
impl Eq for AgentMark {}

impl AgentMark {
    pub(crate) fn new(&Agent { id, species, at, heading, pose, .. }: &Agent, look: Appearance) -> Self {
        let offset = [(pose.x - at.x as f64) as f32, (pose.y - at.y as f64) as f32];
        Self { id, species, at, heading, offset, bearing: pose.heading as f32, color: look.color, size: look.size }
    }

    /// One cell's length in the way that it faces: to the right, then down.
    pub fn ahead(&self) -> [f32; 2] {
        let [sine, cosine] = [Unary::Sin, Unary::Cos].map(|function| function.of(self.bearing.into()) as f32);
        [sine, -cosine]
    }
}

/// The agents in view.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AgentView {
    /// Each of them, while there are at most 20,000.
    Each(Vec<AgentMark>),
    /// For each pixel of the raster, one more than the highest species index in it, or 0.
    Dots(Vec<u8>),
}

/// An agent as one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentDot {
    /// The index of its species.
    pub species: u8,
    /// Its red, green and blue.
    pub color: [u8; 3],
}

/// The agent that is on top in each pixel of a viewport.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AgentDots {
    viewport: Viewport,
    /// Empty until there is a dot, so that a picture without any costs nothing.
    pixels: Vec<Option<AgentDot>>,
}

impl AgentDots {
    pub(crate) const fn new(viewport: Viewport) -> Self {
        Self { viewport, pixels: Vec::new() }
    }

    /// Every agent that is in view.
    pub(crate) fn of(world: &World, viewport: Viewport) -> Self {
        let mut dots = Self::new(viewport);
        each_agent(world, viewport.cells(), |agent, look| dots.add(agent, look));
        dots
    }

    /// Each dot, with the index of its pixel among the viewport's, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (usize, AgentDot)> {
        self.pixels.iter().enumerate().filter_map(|(index, dot)| Some((index, (*dot)?)))
    }

    /// Adds agents that were listed one by one, for a picture in which each is a pixel.
    pub fn add_marks<'a>(&mut self, marks: impl IntoIterator<Item = &'a AgentMark>) {
        for mark in marks.into_iter().filter(|mark| mark.size > 0.0) {
            self.put(mark.at, AgentDot { species: mark.species as u8, color: mark.color });
        }
    }

    fn add(&mut self, agent: &Agent, look: Appearance) {
        if look.size > 0.0 {
            self.put(agent.at, AgentDot { species: agent.species as u8, color: look.color });
        }
    }

    pub(crate) fn put(&mut self, cell: Point, dot: AgentDot) {
        let Viewport { pixels, shrink } = self.viewport;
        let pixel = Point::new(cell.x >> shrink, cell.y >> shrink);
        if pixels.contains(pixel) {
            if self.pixels.is_empty() {
                self.pixels = vec![None; pixels.area() as usize];
            }
            let Point { x, y } = pixel - pixels.origin();
            self.pixels[y as usize * pixels.width as usize + x as usize] = Some(dot);
        }
    }

    pub(crate) fn get(&self, index: usize) -> Option<AgentDot> {
        *self.pixels.get(index)?
    }

    /// Each dot, with a cell of its pixel.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Point, AgentDot)> {
        let Viewport { pixels, shrink } = self.viewport;
        let all = pixels.points().zip(&self.pixels);
        all.filter_map(move |(pixel, dot)| Some((Point::new(pixel.x << shrink, pixel.y << shrink), (*dot)?)))
    }

    pub(crate) fn memory(&self) -> usize {
        size_of_val(self.pixels.as_slice())
    }

    pub(crate) fn species_numbers(&self) -> Vec<u8> {
        let number = |index| self.get(index).map_or(0, |dot| dot.species + 1);
        (0..self.viewport.pixels.area() as usize).map(number).collect()
    }
}

/// The agents of the present in a viewport: a list while there are few, and otherwise dots.
#[derive(Clone)]
pub(crate) struct Sighting {
    pub(crate) marks: Option<Vec<AgentMark>>,
    pub(crate) dots: AgentDots,
    /// The first fault of a formula for a colour or a size.
    pub(crate) fault: Option<Diagnostic>,
}

impl Sighting {
    pub(crate) fn of(world: &World, viewport: Viewport) -> Self {
        let (mut marks, mut dots) = (Some(Vec::new()), AgentDots::new(viewport));
        let may_reach = world.population().species().any(|it| it.is_scripted() || it.has_varying_look());
        let area = viewport.cells();
        let fault = each_agent(world, area.grown(if may_reach { FURTHEST_REACH } else { 0 }), |agent, look| {
            // A large figure is seen before its own cell is.
            if !area.contains(agent.at) && !area.grown((0.6 * look.size + 0.5) as u32).contains(agent.at) {
                return;
            }
            if let Some(too_many) = marks.take_if(|marks| marks.len() == MAX_MARKS) {
                dots.add_marks(&too_many);
            }
            match &mut marks {
                Some(marks) => marks.push(AgentMark::new(agent, look)),
                None => dots.add(agent, look),
            }
        });
        Self { marks, dots, fault }
    }
}

pub(crate) fn each_agent(world: &World, area: Rect, each: impl FnMut(&Agent, Appearance)) -> Option<Diagnostic> {
    world.population().appearances(world.universe(), |agent| area.contains(agent.at), each)
}
