//! Each analysis against its definition, on random control flow graphs.

mod bit_vectors;
mod constants;
mod dependence;
mod paths;
mod phis;
mod random;
