//! A narrower network from a wide one. It keeps what its units have learnt, so it is good far sooner than a new one.

use tabiya::training::{LANES, SPARSE, SparseWeights, Weights};

/// The network with only the products on which its heads lean most. It needs training before it is of use.
pub fn narrowed(wide: &Weights, width: usize) -> Weights<'static> {
    let half = wide.width() / 2;
    let mut products: Vec<_> = (0..half).collect();
    products.sort_by_key(|&product| -(sway(wide, product) + sway(wide, half + product)));
    products.truncate(width / 2);
    // A product's two factors lie half the width apart, as do its places in the two views.
    let kept: Vec<_> =
        [0, half].iter().flat_map(|first| products.iter().map(move |product| first + product)).collect();

    let mut narrow = Weights::zeroed(width);
    narrow.inputs =
        wide.inputs.chunks(wide.width()).flat_map(|row| kept.iter().map(|&unit| row[unit])).collect();
    narrow.bias = kept.iter().map(|&unit| wide.bias[unit]).collect();
    for (head, wide_head) in narrow.heads.iter_mut().zip(&wide.heads) {
        head.tail = wide_head.tail;
        for (place, &wide_place) in kept.iter().enumerate() {
            for unit in 0..SPARSE {
                head.sparse[place / 4][unit / LANES].0[unit % LANES][place % 4] =
                    weight(&wide_head.sparse, wide_place, unit);
            }
        }
    }
    narrow
}

fn weight(sparse: &[SparseWeights], place: usize, unit: usize) -> i8 {
    sparse[place / 4][unit / LANES].0[unit % LANES][place % 4]
}

/// The sum of the squares of the weights that read one product of one view.
fn sway(weights: &Weights, place: usize) -> i32 {
    let all = weights.heads.iter().flat_map(|head| (0..SPARSE).map(|unit| weight(&head.sparse, place, unit)));
    all.map(|weight| i32::from(weight).pow(2)).sum()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use tabiya::training::{evaluate_with, write_weights};

    use super::*;
    use crate::train::model::Model;
    use crate::train::model::tests::counted_positions;

    #[test]
    fn dropping_the_units_that_have_no_say_leaves_the_output_alone() {
        let mut rng = Rng::with_seed(1);
        let (positions, _) = counted_positions(200, &mut rng);
        let mut model = Model::random(64, &mut rng);
        model.grow(128, &mut rng);
        model.tiles.reverse();
        model.heads.iter_mut().for_each(|head| head.sparse.reverse());

        let scores = |weights: &Weights| evaluate_with(&write_weights(weights), &positions).unwrap();
        let wide = model.weights();
        let narrow = narrowed(&wide, 64);
        assert_eq!((narrow.width(), scores(&narrow)), (64, scores(&wide)));
        assert!(scores(&wide).iter().any(|&score| score != scores(&wide)[0]));
    }
}
