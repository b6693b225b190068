//! Any function of a few bits as a binary decision diagram, evaluated for 1024 cells at once.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::bits::Rows;

/// Takes one of two earlier values by an input. Values 0 and 1 are false and true.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Choice {
    input: usize,
    if_clear: usize,
    if_set: usize,
}

pub(super) struct Diagram {
    choices: Vec<Choice>,
    output: usize,
    /// False, true, then the outcome of each choice.
    values: Vec<[[u32; 8]; 4]>,
}

impl Diagram {
    /// The diagram for a function that is given input `i` as bit `i`.
    pub(super) fn new(inputs: usize, function: impl Fn(u16) -> bool) -> Self {
        let mut choices = Vec::new();
        let mut layer: Vec<usize> = (0..1 << inputs).map(|bits| function(bits).into()).collect();
        for input in 0..inputs {
            let choose = |&[if_clear, if_set]: &[usize; 2]| {
                if if_clear == if_set {
                    return if_clear;
                }
                let choice = Choice { input, if_clear, if_set };
                2 + choices.iter().position(|&known| known == choice).unwrap_or_else(|| {
                    choices.push(choice);
                    choices.len() - 1
                })
            };
            layer = layer.as_chunks().0.iter().map(choose).collect();
        }
        let mut values = vec![[[0; 8]; 4]; 2 + choices.len()];
        values[1] = [[u32::MAX; 8]; 4];
        Self { choices, output: layer[0], values }
    }

    pub(super) const fn size(&self) -> usize {
        self.choices.len()
    }

    #[inline(always)]
    pub(super) fn evaluate<S: Simd>(&mut self, simd: S, inputs: &[Rows<S>]) -> Rows<S> {
        let values = &mut self.values[..];
        for (index, choice) in self.choices.iter().enumerate() {
            for (part, &input) in inputs[choice.input].iter().enumerate() {
                let if_clear = u32x8::load_array(simd, values[choice.if_clear][part]);
                let if_set = u32x8::load_array(simd, values[choice.if_set][part]);
                values[2 + index][part] = (if_clear ^ ((if_clear ^ if_set) & input)).to_array();
            }
        }
        let mut output = inputs[0];
        for (rows, value) in output.iter_mut().zip(values[self.output]) {
            *rows = u32x8::load_array(simd, value);
        }
        output
    }
}
