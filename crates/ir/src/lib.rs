//! Classes, member resolution and quads for JVM programs.
