//! A method's stack code as its compiler wrote it, for recognising that compiler's idioms.
