//! One test binary, since linking costs more than these tests take.

mod examples;
mod properties;
mod reference;
