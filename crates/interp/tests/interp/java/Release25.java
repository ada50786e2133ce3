// What JDK 25 added: a compact source file, scoped values, gatherers and memory segments.

static final ScopedValue<String> USER = ScopedValue.newInstance();

int started = 1;

void main() {
    IO.println(started + " " + getClass().getName() + " " + IO.readln());
    IO.println(ScopedValue.where(USER, "outer").call(() -> USER.get() + ScopedValue.where(USER, "inner").call(USER::get)));
    IO.println(Stream.of(1, 2, 3, 4, 5).gather(Gatherers.windowFixed(2)).gather(Gatherers.mapConcurrent(2, List::size)).toList());

    MemorySegment segment;
    try (Arena arena = Arena.ofShared()) {
        segment = arena.allocateFrom("text");
        IO.println(segment.getString(1));
    }
    try {
        segment.get(ValueLayout.JAVA_BYTE, 0);
    } catch (IllegalStateException e) {
        IO.println(e.getMessage());
    }
}
