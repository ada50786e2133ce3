//! Type-based alias analysis for JVM programs.
