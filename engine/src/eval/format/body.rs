//! The body of a file of version 2 or 3: the rows, the biases, and each head's weights.

use bytemuck::{bytes_of, cast_slice, pod_collect_to_vec, pod_read_unaligned};

use super::header::{File, NetworkError, check_finite};
use crate::eval::simd::SparseWeights;
use crate::eval::weights::{Head, Tail, Weights};

/// Reads a body of this shape: the width, the inputs, the heads, and the units of a head's two layers.
pub(super) fn read<'a>(file: &File<'a>, shape: [u32; 5]) -> Result<Weights<'a>, NetworkError> {
    let [width, inputs, heads, ..] = shape.map(|size| size as usize);
    let sparse_bytes = width / 4 * size_of::<SparseWeights>();
    let head_bytes = sparse_bytes + size_of::<Tail>();
    let bias_bytes = width * size_of::<i16>();
    let body = file.body(shape, inputs * width + bias_bytes + heads * head_bytes)?;
    let (rows, rest) = body.split_at(inputs * width);
    let (bias, heads) = rest.split_at(bias_bytes);
    let read_head = |bytes: &[u8]| {
        let (sparse, tail) = bytes.split_at(sparse_bytes);
        let head = Head { sparse: pod_collect_to_vec(sparse), tail: pod_read_unaligned(tail) };
        check_finite(cast_slice(bytes_of(&head.tail))).map(|()| head)
    };
    let heads = heads.chunks(head_bytes).map(read_head).collect::<Result<_, _>>()?;
    Ok(Weights { inputs: cast_slice(rows).into(), bias: pod_collect_to_vec(bias), heads })
}

#[cfg(any(test, feature = "training"))]
pub(super) fn write(weights: &Weights) -> Vec<u8> {
    let mut parts = vec![cast_slice(&weights.inputs), cast_slice(&weights.bias)];
    parts.extend(weights.heads.iter().flat_map(|head| [cast_slice(&head.sparse), bytes_of(&head.tail)]));
    parts.concat()
}
