//! What counts as an error, and which errors are worth learning from.

use fastrand::Rng;

use crate::data::sigmoid;

/// The sigmoid hides the difference between winning and crushing. A faint pull on the raw output keeps it.
const RAW_PULL: f32 = 0.002;
/// Steepens the sigmoid, which spends the network on the level positions that decide games.
const SHARPNESS: f32 = 1.4;
/// Steadies the shift of a few samples. A level position adds about 0.2.
const SHIFT_INERTIA: f32 = 2.0;
/// As a multiple of the mean error.
const LEAST_KEPT_ERROR: f32 = 1.3;

fn chance(output: f32) -> f32 {
    sigmoid(SHARPNESS * output)
}

/// The squared error in winning chances.
pub fn loss(output: f32, target: f32) -> f32 {
    (chance(output) - chance(target)).powi(2)
}

/// How the loss changes with the output.
#[derive(Clone, Copy)]
pub struct Slope {
    gradient: f32,
    /// The Gauss-Newton estimate, which is never negative.
    curvature: f32,
}

impl Slope {
    pub fn new(output: f32, target: f32) -> Self {
        let predicted = chance(output);
        let spread = predicted * (1.0 - predicted);
        Self {
            gradient: 2.0 * (predicted - chance(target)) * spread
                + RAW_PULL * (output - target).clamp(-1.0, 1.0),
            curvature: 2.0 * SHARPNESS * spread * spread + RAW_PULL,
        }
    }
}

/// The shift of all outputs that removes their mean error, by a Newton step. It is left to the output's bias:
/// otherwise all the weights chase that error at once and overshoot, and their swinging drowns the gradient.
pub fn best_shift(slopes: &[Slope]) -> f32 {
    let curvature: f32 = slopes.iter().map(|slope| slope.curvature).sum();
    -slopes.iter().map(|slope| slope.gradient).sum::<f32>() / (curvature + SHIFT_INERTIA)
}

/// The samples to learn from, with their gradients once shifted. Small errors teach little, so most are dropped
/// and the rest count for more. The mean gradient is unchanged.
pub fn thin_out(slopes: &[Slope], shift: f32, rng: &mut Rng) -> Vec<(usize, f32)> {
    let errors = slopes.iter().map(|slope| slope.gradient + shift * slope.curvature);
    let least = LEAST_KEPT_ERROR * errors.clone().map(f32::abs).sum::<f32>() / slopes.len() as f32;
    let kept = errors.enumerate().filter(|(_, error)| error.abs() > least * rng.f32());
    kept.map(|(sample, error)| (sample, error.abs().max(least).copysign(error))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_out_keeps_the_mean_gradient() {
        let errors = [0.1, 0.1, -0.3, 0.2, 3.0].into_iter().cycle().take(50_000);
        let slopes: Vec<_> = errors.map(|gradient| Slope { gradient, curvature: 1.0 }).collect();
        let kept = thin_out(&slopes, 0.0, &mut Rng::with_seed(3));
        assert!(kept.len() < 25_000);
        for (kind, error) in [(0, 0.1), (2, -0.3), (4, 3.0)] {
            let total: f32 =
                kept.iter().filter(|(sample, _)| sample % 5 == kind).map(|(_, error)| error).sum();
            assert!((total / 10_000.0 / error - 1.0).abs() < 0.1);
        }
    }
}
