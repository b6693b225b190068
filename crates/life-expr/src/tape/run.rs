//! Carrying out instructions on a chunk of one row.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::graph::{Lane, Op};
use super::lookup::Table;
use super::places::Stretch;
use super::schedule::{Input, Instruction, Place, Work};
use super::{Aligned, chain};
use crate::maths::Real;
use crate::{Binary, Cell, Comparison, Dice, Rows, Space, Unary, flushed};

/// Cells side by side, and the world that they lie in.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    pub(super) space: &'a dyn Space,
    pub(super) rows: &'a Rows<'a>,
    pub(super) dice: Dice,
    pub(super) column: usize,
    pub(super) row: usize,
    pub(super) length: usize,
}

impl<'a> Chunk<'a> {
    #[inline]
    pub(super) fn sources(&self, registers: &'a [Aligned<u64>]) -> Sources<'a> {
        let Rows { start, stride, states, ref fields, .. } = *self.rows;
        Sources { here: start + self.row * stride + self.column, stride: stride as isize, states, fields, registers }
    }

    /// Says whether all that went straight to a field was finite. `fields` are whole rows, of the outputs from `first` on.
    pub(super) fn run(
        &self,
        instructions: &[Instruction],
        registers: &mut [Aligned<u64>],
        (first, fields): (usize, &mut [&mut [f32]]),
    ) -> bool {
        instructions.iter().all(|instruction| {
            let mut output = std::mem::take(&mut registers[instruction.register]);
            let (sources, length) = (self.sources(registers), self.length + instruction.extra);
            let field = instruction.output.map(|output| &mut fields[output - first][self.column..][..length]);
            let is_finite = Task { chunk: self, sources, instruction, length }.run(&mut output, field);
            registers[instruction.register] = output;
            is_finite
        })
    }
}

/// Stores values in a field, and says whether they were all finite.
#[inline(always)]
pub(super) fn store_finite(values: &[f32], field: &mut [f32]) -> bool {
    let mut largest = 0;
    for (stored, &value) in field.iter_mut().zip(values) {
        largest = value.abs().to_bits().max(largest);
        *stored = flushed(value);
    }
    largest < f32::INFINITY.to_bits()
}

/// All that can be read for a chunk.
pub(super) struct Sources<'a> {
    /// The index of its first cell.
    here: usize,
    stride: isize,
    states: &'a [u8],
    fields: &'a [&'a [f32]],
    registers: &'a [Aligned<u64>],
}

impl<'a> Sources<'a> {
    /// A row of values from where an input starts. It goes on past the chunk's end.
    #[inline(always)]
    pub(super) fn read<T: Pod>(&self, input: Input) -> &'a [T] {
        let index = |dy: i32| self.here.wrapping_add_signed(dy as isize * self.stride + input.column as isize);
        match input.place {
            Place::Register(register) => &cast_slice(&self.registers[register])[input.column as usize..],
            Place::Field(field, dy) if size_of::<T>() == size_of::<f32>() => {
                cast_slice(&self.fields[field][index(dy)..])
            }
            Place::States(dy) if size_of::<T>() == 1 => cast_slice(&self.states[index(dy)..]),
            _ => unreachable!("a row is read as what it holds"),
        }
    }
}

/// One instruction on one chunk.
struct Task<'a> {
    chunk: &'a Chunk<'a>,
    sources: Sources<'a>,
    instruction: &'a Instruction,
    length: usize,
}

/// Runs one loop for each value of an enum, so that the choice is not made in the loop.
macro_rules! for_each_of {
    ($value:expr, $kind:ident: $($variant:ident)*, |$name:ident| $body:expr) => {
        match $value {
            $($kind::$variant => {
                let $name = $kind::$variant;
                $body
            })*
        }
    };
}

impl<'a> Task<'a> {
    #[inline(always)]
    fn input<T: Pod>(&self, index: usize) -> &'a [T] {
        self.sources.read(self.instruction.inputs[index])
    }

    fn run(&self, output: &mut [u64], field: Option<&mut [f32]>) -> bool {
        let (level, length) = (self.chunk.rows.level, self.length);
        match (&self.instruction.work, self.instruction.lane) {
            (Work::Chain(steps), lane) => {
                let (chain, rows) = ((self.instruction.inputs[0], &steps[..]), &self.sources);
                match lane {
                    Lane::Byte => {
                        dispatch!(level, simd => chain::bytes(simd, chain, rows, cast_slice_mut(output), length))
                    }
                    Lane::Single => {
                        return dispatch!(level, simd => chain::singles(simd, chain, rows, (output, field), length));
                    }
                    Lane::Double => dispatch!(level, simd => chain::doubles(simd, chain, rows, output, length)),
                }
            }
            (Work::Single(table, Op::Cells(property, dy)), _) => {
                let Chunk { space, rows, dice, column, row, .. } = *self.chunk;
                let corner = Cell { x: rows.origin.x + column as i64, y: rows.origin.y + row as i64 };
                let first = corner.moved(self.instruction.first.into(), (*dy).into());
                let indices = if self.instruction.inputs.is_empty() { &[] } else { self.input(0) };
                Stretch { space, rows, dice, first, length }.describe(property, table, indices, output);
            }
            (Work::Single(table, op), Lane::Byte) => {
                dispatch!(level, simd => self.bytes(simd, op, table, cast_slice_mut(output)));
            }
            (Work::Single(_, op), Lane::Single) => dispatch!(level, _simd => self.reals::<f32>(op, output)),
            (Work::Single(_, op), Lane::Double) => dispatch!(level, _simd => self.reals::<f64>(op, output)),
        }
        true
    }

    /// These loops are plain, and the compiler makes vectors of them.
    #[inline(always)]
    fn reals<T: Real + Pod>(&self, op: &Op, output: &mut [u64]) {
        let output = &mut cast_slice_mut::<_, T>(output)[..self.length];
        match op {
            Op::Fill(bits) => output.fill(T::of(f64::from_bits(*bits))),
            Op::Unary(function) => {
                for_each_of!(function, Unary: Negate Abs Floor Round Sqrt Exp Ln Sin Cos, |function| {
                    for (value, &a) in output.iter_mut().zip(self.input(0)) {
                        *value = function.apply(a);
                    }
                })
            }
            Op::Binary(Binary::Min) => self.pairs(output, |a, b| Binary::Min.apply(a, b)),
            Op::Binary(Binary::Max) => self.pairs(output, |a, b| Binary::Max.apply(a, b)),
            Op::Binary(function) => self.pairs(output, |a, b| function.apply(a, b)),
            Op::Select => {
                let choices = self.input::<u8>(0).iter().zip(self.input::<T>(1).iter().zip(self.input(2)));
                for (value, (&holds, (&a, &b))) in output.iter_mut().zip(choices) {
                    *value = std::hint::select_unpredictable(holds != 0, a, b);
                }
            }
            Op::Gather(table) => {
                let table: &[u64; 256] = table.first_chunk().expect("there is an entry for each byte");
                self.each(output, |index: u8| T::of(f64::from_bits(table[usize::from(index)])));
            }
            _ => match self.instruction.inputs[0].lane {
                Lane::Byte => self.each(output, T::of_byte),
                Lane::Single => self.each(output, |a: f32| T::of(a.into())),
                Lane::Double => self.each(output, T::of),
            },
        }
    }

    #[inline(always)]
    fn bytes<S: Simd>(&self, simd: S, op: &Op, table: &Table, output: &mut [u8]) {
        let length = self.length;
        match op {
            Op::Fill(bits) => output[..length].fill(f64::from_bits(*bits) as u8),
            Op::Lookup(_) => {
                let vectors = output.chunks_exact_mut(S::u8s::LEN).zip(self.input(0).chunks_exact(S::u8s::LEN));
                for (output, indices) in vectors.take(length.div_ceil(S::u8s::LEN)) {
                    table.get(simd, S::u8s::from_slice(simd, indices)).store_slice(output);
                }
            }
            Op::Compare(test) if self.instruction.inputs[0].lane == Lane::Single => {
                self.compare::<f32>(*test, &mut output[..length]);
            }
            Op::Compare(test) => self.compare::<f64>(*test, &mut output[..length]),
            // A whole number from 0 to 255 ends up in the lowest bits.
            _ => self.each(&mut output[..length], |a: f64| (a + (1u64 << 52) as f64).to_bits() as u8),
        }
    }

    #[inline(always)]
    fn compare<T: Real + Pod>(&self, test: Comparison, output: &mut [u8]) {
        for_each_of!(test, Comparison: Less LessOrEqual Equal NotEqual GreaterOrEqual Greater, |test| {
            self.pairs(output, |a: T, b| test.apply(a, b).into());
        });
    }

    #[inline(always)]
    fn each<A: Pod, T>(&self, output: &mut [T], function: impl Fn(A) -> T) {
        for (value, &a) in output.iter_mut().zip(self.input(0)) {
            *value = function(a);
        }
    }

    #[inline(always)]
    fn pairs<A: Pod, T>(&self, output: &mut [T], function: impl Fn(A, A) -> T) {
        for (value, (&a, &b)) in output.iter_mut().zip(self.input(0).iter().zip(self.input(1))) {
            *value = function(a, b);
        }
    }
}
