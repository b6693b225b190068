//! The steps of the speed slider.

use life_sim::Speed;

use crate::ui::text::brief;

/// Generations a second. As fast as possible comes after these, and accelerating after that.
const RATES: [f64; 16] = [1., 2., 3., 5., 10., 15., 20., 30., 60., 120., 250., 500., 1e3, 3e3, 1e4, 1e5];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SpeedStep(pub(crate) usize);

impl SpeedStep {
    const FASTEST: Self = Self(RATES.len());
    pub(crate) const LAST: Self = Self(RATES.len() + 1);

    pub(crate) fn nearest(speed: Speed) -> Self {
        match speed {
            Speed::PerSecond(rate) => Self(RATES.windows(2).take_while(|pair| pair[0] * pair[1] < rate * rate).count()),
            Speed::Fastest => Self::FASTEST,
            Speed::Accelerating => Self::LAST,
        }
    }

    pub(crate) fn moved(self, by: isize) -> Self {
        Self(self.0.saturating_add_signed(by).min(Self::LAST.0))
    }

    pub(crate) fn speed(self) -> Speed {
        match RATES.get(self.0) {
            Some(&rate) => Speed::PerSecond(rate),
            None if self == Self::FASTEST => Speed::Fastest,
            None => Speed::Accelerating,
        }
    }

    pub(crate) fn describe(speed: Speed) -> String {
        match speed {
            Speed::PerSecond(rate) => format!("{} gen/s", brief(rate)),
            Speed::Fastest => "Fastest".to_owned(),
            Speed::Accelerating => "Accelerating".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_speed_has_a_nearest_step_and_the_ends_hold() {
        for step in (0..=SpeedStep::LAST.0).map(SpeedStep) {
            assert_eq!(SpeedStep::nearest(step.speed()), step);
        }
        assert_eq!(SpeedStep::nearest(Speed::PerSecond(55.0)).speed(), Speed::PerSecond(60.0));
        assert_eq!((SpeedStep(0).moved(-1), SpeedStep::LAST.moved(1)), (SpeedStep(0), SpeedStep::LAST));
    }
}
