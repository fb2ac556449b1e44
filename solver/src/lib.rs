//! Terms with Java arithmetic, and the solver manager.
