//! Running a rule's circuit without generating code.
//!
//! Each instruction works on eight vectors that stay in registers, so reading it costs little
//! beside the work that it does.

use fearless_simd::Simd;

use super::sums::{Line, PADDED, Rows, count, for_each_pair};
use super::{Plane, SIDE, by_lanes};
use crate::rule::synthesis::{COUNT, INPUTS, Logic, MIDDLE, Netlist, ONES, Wire, ZEROS};

const REGISTERS: usize = 8;

#[derive(Clone, Copy)]
enum Op {
    Load,
    Store,
    And,
    Or,
    Xor,
    /// The registers without the operand.
    Without,
    /// The operand without the registers.
    From,
}

pub(super) struct Circuit {
    /// Each with the position of its operand.
    code: Vec<(Op, u32)>,
    needs_neighbours: bool,
    memory: usize,
    lanes: usize,
}

impl Circuit {
    pub(super) fn new(netlist: &Netlist, lanes: usize) -> Self {
        let mut assembler = Assembler::new(netlist, lanes);
        assembler.bring(netlist.output);
        let is_neighbour = |wire: Wire| wire < COUNT && wire != MIDDLE;
        let needs_neighbours =
            is_neighbour(netlist.output) || netlist.gates.iter().any(|&(_, a, b)| is_neighbour(a) || is_neighbour(b));
        Self { code: assembler.code, needs_neighbours, memory: assembler.memory, lanes }
    }

    /// Rough nanoseconds for a tile.
    pub(super) fn cost(&self) -> u64 {
        by_lanes(25 + 2 * self.code.len() as u64, self.lanes)
    }

    /// The words that the wires take.
    pub(super) const fn memory(&self) -> usize {
        self.memory
    }

    /// Marks in `lives` the cells that would be born or survive.
    #[inline(always)]
    pub(super) fn run<S: Simd, V: Rows<S>>(&self, simd: S, around: &[&Plane; 9], wires: &mut [u64], lives: &mut Plane) {
        if wires[position(ONES, V::LEN)] == 0 {
            wires[position(ONES, V::LEN)..][..SIDE].fill(u64::MAX);
        }
        match self.needs_neighbours {
            true => set_inputs::<S, V, true>(simd, around, wires),
            false => set_inputs::<S, V, false>(simd, around, wires),
        }
        let stretch = REGISTERS * V::LEN;
        for (turn, lives) in lives.chunks_exact_mut(stretch).enumerate() {
            let mut registers = [V::splat(simd, 0); REGISTERS];
            for &(op, position) in &self.code {
                let operand = &mut wires[position as usize + turn * stretch..][..stretch];
                match op {
                    Op::Load => combine(
                        simd,
                        &mut registers,
                        operand,
                        #[inline(always)]
                        |_, other| other,
                    ),
                    Op::And => combine(
                        simd,
                        &mut registers,
                        operand,
                        #[inline(always)]
                        |own, other| own & other,
                    ),
                    Op::Or => combine(
                        simd,
                        &mut registers,
                        operand,
                        #[inline(always)]
                        |own, other| own | other,
                    ),
                    Op::Xor => combine(
                        simd,
                        &mut registers,
                        operand,
                        #[inline(always)]
                        |own, other| own ^ other,
                    ),
                    Op::Without => combine(
                        simd,
                        &mut registers,
                        operand,
                        #[inline(always)]
                        |own, other| own & !other,
                    ),
                    Op::From => combine(
                        simd,
                        &mut registers,
                        operand,
                        #[inline(always)]
                        |own, other| other & !own,
                    ),
                    Op::Store => store(&registers, operand),
                }
            }
            store(&registers, lives);
        }
    }
}

#[inline(always)]
fn combine<S: Simd, V: Rows<S>>(simd: S, registers: &mut [V; REGISTERS], operand: &[u64], logic: impl Fn(V, V) -> V) {
    for (line, register) in registers.iter_mut().enumerate() {
        *register = logic(*register, V::line(simd, operand, line));
    }
}

#[inline(always)]
fn store<S: Simd, V: Rows<S>>(registers: &[V; REGISTERS], words: &mut [u64]) {
    for (line, register) in registers.iter().enumerate() {
        register.put(words, line);
    }
}

#[inline(always)]
fn set_inputs<S: Simd, V: Rows<S>, const NEIGHBOURS: bool>(simd: S, around: &[&Plane; 9], wires: &mut [u64]) {
    let wires = &mut wires[..position(ZEROS, V::LEN)];
    for_each_pair::<S, V>(
        simd,
        around,
        #[inline(always)]
        |line, lines| {
            if NEIGHBOURS && line == 0 {
                put_cells::<S, V, true>(lines[0], wires, 0);
            }
            if NEIGHBOURS && line == V::LINES - 2 {
                put_cells::<S, V, true>(lines[3], wires, line + 3);
            }
            for step in 0..2 {
                put_cells::<S, V, NEIGHBOURS>(lines[step + 1], wires, line + step + 1);
                for (place, digit) in count(lines[step], lines[step + 1], lines[step + 2]).iter().enumerate() {
                    digit.put(&mut wires[position(COUNT + place, V::LEN)..], line + step);
                }
            }
        },
    );
}

#[inline(always)]
fn put_cells<S: Simd, V: Rows<S>, const NEIGHBOURS: bool>(cells: &Line<V>, wires: &mut [u64], line: usize) {
    for column in if NEIGHBOURS { 0..3 } else { 1..2 } {
        cells.cells[column].put(&mut wires[column * PADDED..], line);
    }
}

/// Where an input's first line is. The wires' memory starts with the cells to the west, in place and to the east, each
/// [`PADDED`]. A plane for each other wire follows.
const fn position(input: Wire, lanes: usize) -> usize {
    if input < COUNT { input % 3 * PADDED + input / 3 * lanes } else { 3 * PADDED + (input - COUNT) * SIDE }
}

struct Assembler<'a> {
    netlist: &'a Netlist,
    code: Vec<(Op, u32)>,
    /// Where each wire is, once it has been stored.
    positions: Vec<Option<usize>>,
    readers: Vec<usize>,
    memory: usize,
}

impl<'a> Assembler<'a> {
    fn new(netlist: &'a Netlist, lanes: usize) -> Self {
        let wires = INPUTS + netlist.gates.len();
        let mut readers = vec![0; wires];
        for &(_, a, b) in &netlist.gates {
            readers[a] += 1;
            readers[b] += 1;
        }
        let positions = (0..wires).map(|wire| (wire < INPUTS).then(|| position(wire, lanes))).collect();
        Self { netlist, code: Vec::new(), positions, readers, memory: position(INPUTS, lanes) }
    }

    /// Emits code that leaves a wire in the registers.
    fn bring(&mut self, wire: Wire) {
        if self.positions[wire].is_some() {
            return self.emit(Op::Load, wire);
        }
        let (logic, a, b) = self.netlist.gates[wire - INPUTS];
        if self.positions[a].is_none() && self.positions[b].is_none() {
            self.bring(b);
            self.keep(b);
        }
        let swapped = self.positions[b].is_none();
        let (first, second) = if swapped { (b, a) } else { (a, b) };
        self.bring(first);
        let op = match logic {
            Logic::And => Op::And,
            Logic::Or => Op::Or,
            Logic::Xor => Op::Xor,
            Logic::Without if swapped => Op::From,
            Logic::Without => Op::Without,
        };
        self.emit(op, second);
        if self.readers[wire] > 1 {
            self.keep(wire);
        }
    }

    /// Stores the wire that is in the registers, unless it already has a place.
    fn keep(&mut self, wire: Wire) {
        if self.positions[wire].is_none() {
            self.positions[wire] = Some(self.memory);
            self.memory += SIDE;
            self.emit(Op::Store, wire);
        }
    }

    fn emit(&mut self, op: Op, wire: Wire) {
        self.code.push((op, self.positions[wire].expect("operands are stored before use") as u32));
    }
}
