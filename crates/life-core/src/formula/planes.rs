//! The states and fields of a bounded world, row by row, with a generation that can be taken back.

use fearless_simd::Level;
use life_expr::{Cell, Rows, Shape, Space, SpaceMut, flushed};

use super::frame::{Edge, Frame};
use super::plane::Plane;
use super::{cell, point, shape};
use crate::{FieldValues, Outside, Point, Program, Rect, State, Topology};

pub(crate) struct Planes {
    pub(super) topology: Topology,
    pub(super) frame: Frame,
    pub(super) states: Plane<State>,
    pub(super) fields: Vec<Plane<f32>>,
    outside: Vec<Outside>,
    level: Level,
}

impl Planes {
    /// The margin that most rules need.
    pub(super) const FIRST_MARGIN: [usize; 2] = [1, 1];

    /// The bytes that a world takes once it runs.
    pub(super) fn memory(program: &Program, frame: &Frame) -> usize {
        let buffers = |field| 1 + program.passes.iter().filter(|pass| pass.writes(field)).count().clamp(1, 2);
        let fields: usize = (0..program.fields.len()).map(|field| buffers(Some(field))).sum();
        frame.length.saturating_mul(buffers(None) + size_of::<f32>() * fields)
    }

    /// A world of zeros.
    pub(super) fn new(program: &Program, topology: Topology, level: Level) -> Self {
        let frame = Frame::new(topology.extent(), Self::FIRST_MARGIN);
        let (states, fields) = (Plane::new(&frame), program.fields.iter().map(|_| Plane::new(&frame)).collect());
        let outside = program.fields.iter().map(|field| field.outside).collect();
        Self { topology, frame, states, fields, outside, level }
    }

    pub(super) fn duplicate(&self) -> Self {
        let fields = self.fields.iter().map(|field| field.duplicate(&self.frame)).collect();
        Self { states: self.states.duplicate(&self.frame), fields, outside: self.outside.clone(), ..*self }
    }

    /// Takes on a program with the same fields.
    pub(super) fn set_program(&mut self, program: &Program) {
        self.outside = program.fields.iter().map(|field| field.outside).collect();
        self.fields.iter_mut().for_each(|field| field.has_margin = false);
    }

    pub(super) fn set_frame(&mut self, frame: Frame) {
        self.states.reframe(&self.frame, &frame);
        self.fields.iter_mut().for_each(|field| field.reframe(&self.frame, &frame));
        self.frame = frame;
    }

    pub(super) fn state_edge(&self) -> Edge<State> {
        Edge::of(self.topology, Some(0))
    }

    pub(super) fn field_edge(&self, index: usize) -> Edge<f32> {
        Edge::of(self.topology, if let Outside::Value(value) = self.outside[index] { Some(value) } else { None })
    }

    pub(super) fn fill_margins(&mut self) {
        self.complete_margins(false);
    }

    /// Fills the margins that are out of date, as [`Frame::fill_margin`] does.
    pub(super) fn complete_margins(&mut self, have_sides: bool) {
        if !std::mem::replace(&mut self.states.has_margin, true) {
            let edge = self.state_edge();
            self.frame.fill_margin(&mut self.states.present, edge, have_sides);
        }
        for index in 0..self.fields.len() {
            if !std::mem::replace(&mut self.fields[index].has_margin, true) {
                let edge = self.field_edge(index);
                self.frame.fill_margin(&mut self.fields[index].present, edge, have_sides);
            }
        }
    }

    /// Makes the present the world that [`Self::take_back`] returns to.
    pub(crate) fn commit(&mut self) {
        self.states.commit();
        self.fields.iter_mut().for_each(Plane::commit);
    }

    pub(super) fn take_back(&mut self) {
        self.states.take_back();
        self.fields.iter_mut().for_each(Plane::take_back);
    }

    /// Whether the next pass is the first since the last commit to replace any values.
    pub(super) fn has_no_copy(&self) -> bool {
        self.states.has_no_copy() && self.fields.iter().all(Plane::has_no_copy)
    }

    /// Whether all is as it was at the last commit.
    pub(super) fn is_unchanged(&self) -> bool {
        self.states.is_unchanged(&self.frame) && self.fields.iter().all(|field| field.is_unchanged(&self.frame))
    }

    pub(super) fn state_row(&self, part: Rect, y: i64) -> &[State] {
        &self.states.present[self.frame.row(part, y)]
    }

    pub(super) fn state_row_mut(&mut self, part: Rect, y: i64) -> &mut [State] {
        self.states.has_margin = false;
        &mut self.states.present[self.frame.row(part, y)]
    }

    pub(crate) fn field_row(&self, index: usize, y: i64) -> &[f32] {
        &self.fields[index].present[self.frame.row(self.frame.area, y)]
    }

    /// Takes the finite values that lie in the world, and gives the number that lie outside it.
    pub(crate) fn paste_field(&mut self, index: usize, values: &FieldValues) -> u64 {
        let Some(part) = values.area.intersection(self.frame.area) else { return values.values.len() as u64 };
        let field = &mut self.fields[index];
        field.has_margin = false;
        for y in part.y..part.bottom() {
            let row = &values.row(y)[(part.x - values.area.x) as usize..];
            for (value, &new) in field.present[self.frame.row(part, y)].iter_mut().zip(row) {
                *value = if new.is_finite() { flushed(new) } else { *value };
            }
        }
        (values.area.area() - part.area()) as u64
    }

    pub(crate) fn copy_field(&self, index: usize, name: std::sync::Arc<str>) -> FieldValues {
        let area = self.frame.area;
        // An iterator of known length is collected in place, with no second copy.
        let mut values: std::sync::Arc<[f32]> = std::iter::repeat_n(0.0, area.area() as usize).collect();
        let rows = std::sync::Arc::make_mut(&mut values).chunks_exact_mut(area.width as usize);
        rows.zip(area.y..).for_each(|(row, y)| row.copy_from_slice(self.field_row(index, y)));
        FieldValues::new(name, area, values)
    }

    /// Whether the fields are these.
    pub(crate) fn holds_fields(&self, fields: &[FieldValues]) -> bool {
        let area = self.frame.area;
        let is_held = |(index, values): (usize, &FieldValues)| {
            values.area == area && (area.y..area.bottom()).all(|y| self.field_row(index, y) == values.row(y))
        };
        fields.len() == self.fields.len() && fields.iter().enumerate().all(is_held)
    }

    /// The number of cells in each state, state 0 included.
    pub(super) fn counts(&self) -> [u128; 256] {
        // Neighbours are often alike, so they go to different tallies, which do not wait for each other.
        let mut tallies = [[0u64; 256]; 4];
        for y in self.frame.area.y..self.frame.area.bottom() {
            let (fours, rest) = self.state_row(self.frame.area, y).as_chunks::<4>();
            for states in fours.iter().map(|four| &four[..]).chain([rest]) {
                states.iter().zip(&mut tallies).for_each(|(&state, tally)| tally[usize::from(state)] += 1);
            }
        }
        std::array::from_fn(|state| tallies.iter().map(|tally| u128::from(tally[state])).sum())
    }

    #[inline]
    fn seen(&self, at: Point) -> Option<Point> {
        if self.frame.area.contains(at) { Some(at) } else { self.topology.resolve(at) }
    }
}

impl Space for Planes {
    fn shape(&self) -> Shape {
        shape(self.topology)
    }

    fn resolve(&self, at: Cell) -> Option<Cell> {
        self.seen(point(at)).map(cell)
    }

    fn state(&self, at: Cell) -> State {
        self.seen(point(at)).map_or(0, |at| self.states.present[self.frame.index(at)])
    }

    fn field(&self, index: usize, at: Cell) -> f32 {
        let area = self.frame.area;
        let at = match (self.seen(point(at)), self.outside[index]) {
            (Some(at), _) => at,
            (None, Outside::Value(value)) => return value,
            (None, Outside::Nearest) => {
                Point::new(at.x.clamp(area.x, area.right() - 1), at.y.clamp(area.y, area.bottom() - 1))
            }
        };
        self.fields[index].present[self.frame.index(at)]
    }

    fn prefetch(&self, field: usize, at: Cell) {
        let (index, stride) = (self.frame.index(point(at)), self.frame.stride);
        for index in [index.wrapping_sub(stride), index, index + stride] {
            life_expr::prefetch(&self.fields[field].present, index);
        }
    }

    fn state_counts(&self) -> Vec<u128> {
        self.counts().into()
    }

    fn rows(&self) -> Option<Rows<'_>> {
        let fields = self.fields.iter().map(|field| &*field.present).collect();
        let rows = self.frame.rows(&self.states.present, fields, self.level);
        let has_margin = self.states.has_margin && self.fields.iter().all(|field| field.has_margin);
        Some(if has_margin { rows } else { Rows { margin: [0; 2], ..rows } })
    }
}

impl SpaceMut for Planes {
    fn set_state(&mut self, at: Cell, state: State) -> bool {
        self.states.set(self.frame.index(point(at)), state);
        true
    }

    fn set_field(&mut self, index: usize, at: Cell, value: f32) {
        self.fields[index].set(self.frame.index(point(at)), value);
    }

    fn fields(&self) -> usize {
        self.fields.len()
    }
}
