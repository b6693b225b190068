//! Two of the shipped models, each as a program written for it alone, to set `life` against.
//!
//! usage: models gray-scott|ising SIDE GENERATIONS. It prints the model's measure.

/// Steps a run of cells, given each field in them and in their four neighbours. The compiler makes vectors of it.
#[inline(never)]
fn react(us: [&[f32]; 5], vs: [&[f32]; 5], new_u: &mut [f32], new_v: &mut [f32]) {
    let length = new_u.len();
    let (us, vs, new_v) = (us.map(|row| &row[..length]), vs.map(|row| &row[..length]), &mut new_v[..length]);
    for x in 0..length {
        let spread = |[own, up, down, left, right]: [&[f32]; 5]| up[x] + down[x] + left[x] + right[x] - 4.0 * own[x];
        let (u, v) = (us[0][x], vs[0][x]);
        let (made, spread_u, spread_v) = (u * v * v, spread(us), spread(vs));
        let v = v + 0.08 * spread_v + made - 0.095 * v;
        new_u[x] = u + 0.16 * spread_u - made + 0.035 * (1.0 - u);
        new_v[x] = if v < 1e-12 { 0.0 } else { v };
    }
}

/// Each row has a copy of its last cell before it, and of its first after it.
fn gray_scott(side: usize, generations: usize) -> f64 {
    let stride = side + 2;
    let is_seeded = |index: usize| {
        [index % stride, index / stride + 1].iter().all(|&at| (side / 2 - 9..side / 2 + 11).contains(&at))
    };
    let field = |seeded, rest| (0..side * stride).map(|index| if is_seeded(index) { seeded } else { rest }).collect();
    let (mut u, mut v): (Vec<f32>, Vec<f32>) = (field(0.5, 1.0), field(0.25, 0.0));
    let (mut next_u, mut next_v) = (u.clone(), v.clone());
    for _ in 0..generations {
        for (y, (new_u, new_v)) in next_u.chunks_exact_mut(stride).zip(next_v.chunks_exact_mut(stride)).enumerate() {
            let [up, own, down] = [if y == 0 { side - 1 } else { y - 1 }, y, if y + 1 == side { 0 } else { y + 1 }];
            let starts = [(own, 1), (up, 1), (down, 1), (own, 0), (own, 2)].map(|(y, x)| y * stride + x);
            react(starts.map(|at| &u[at..]), starts.map(|at| &v[at..]), &mut new_u[1..=side], &mut new_v[1..=side]);
            for row in [new_u, new_v] {
                (row[0], row[side + 1]) = (row[side], row[1]);
            }
        }
        (u, v, next_u, next_v) = (next_u, next_v, u, v);
    }
    v.chunks_exact(stride).flat_map(|row| &row[1..=side]).map(|&v| f64::from(v)).sum::<f64>() / (side * side) as f64
}

/// At temperature 2, in place, with Sebastiano Vigna's xorshift64* for chance.
fn ising(side: usize, generations: usize) -> f64 {
    let limits: [u64; 9] = std::array::from_fn(|index| ((4.0 - index as f64).exp().min(1.0) * 2f64.powi(32)) as u64);
    let (mut spins, mut dice) = (vec![1i8; side * side], 0x2545_f491_4f6c_dd1d_u64);
    for colour in (0..2).cycle().take(2 * generations) {
        for y in 0..side {
            let [up, row, down] = [y + side - 1, y, y + 1].map(|y| y % side * side);
            for x in ((y + colour) % 2..side).step_by(2) {
                let (left, right) = (if x == 0 { side - 1 } else { x - 1 }, if x + 1 == side { 0 } else { x + 1 });
                let around = spins[up + x] + spins[down + x] + spins[row + left] + spins[row + right];
                dice ^= dice >> 12;
                dice ^= dice << 25;
                dice ^= dice >> 27;
                let flips =
                    dice.wrapping_mul(0x2545_f491_4f6c_dd1d) >> 32 < limits[(4 + spins[row + x] * around) as usize];
                spins[row + x] ^= -2 * i8::from(flips);
            }
        }
    }
    spins.iter().map(|&spin| f64::from(spin)).sum::<f64>() / spins.len() as f64
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [side, generations] = [1, 2].map(|index| words[index].parse().expect("a whole number"));
    println!("{}", if words[0] == "ising" { ising(side, generations) } else { gray_scott(side, generations) });
}
