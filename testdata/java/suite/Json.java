// args: 3 4 8
// bench-args: 150 5 8
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Prints random JSON documents and parses them again by recursive descent. */
public class Json {
    abstract static class Value {
        abstract void print(StringBuilder out);

        abstract long weight();
    }

    static final class Numeral extends Value {
        private final int number;

        Numeral(int number) {
            this.number = number;
        }

        void print(StringBuilder out) {
            out.append(number);
        }

        long weight() {
            return number;
        }
    }

    static final class Text extends Value {
        private final String text;

        Text(String text) {
            this.text = text;
        }

        void print(StringBuilder out) {
            out.append('"');
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                if (c == '"' || c == '\\') {
                    out.append('\\');
                }
                out.append(c);
            }
            out.append('"');
        }

        long weight() {
            return text.length();
        }
    }

    static final class Sequence extends Value {
        private final List<Value> items = new ArrayList<>();

        void print(StringBuilder out) {
            char separator = '[';
            for (Value item : items) {
                item.print(out.append(separator));
                separator = ',';
            }
            out.append(']');
        }

        long weight() {
            long weight = 1;
            for (Value item : items) {
                weight = weight * 3 + item.weight();
            }
            return weight;
        }
    }

    static final class Table extends Value {
        private final Map<String, Value> members = new LinkedHashMap<>();

        void print(StringBuilder out) {
            char separator = '{';
            for (Map.Entry<String, Value> member : members.entrySet()) {
                new Text(member.getKey()).print(out.append(separator));
                member.getValue().print(out.append(": "));
                separator = ',';
            }
            out.append('}');
        }

        long weight() {
            long weight = 2;
            for (Value value : members.values()) {
                weight = weight * 5 + value.weight();
            }
            return weight;
        }
    }

    static final class Parser {
        private final char[] input;
        private int position;

        Parser(String text) {
            input = text.toCharArray();
        }

        Value value() {
            if (accept('[')) {
                Sequence sequence = new Sequence();
                do {
                    sequence.items.add(value());
                } while (accept(','));
                expect(']');
                return sequence;
            }
            if (accept('{')) {
                Table table = new Table();
                do {
                    String key = string();
                    expect(':');
                    table.members.put(key, value());
                } while (accept(','));
                expect('}');
                return table;
            }
            return peek() == '"' ? new Text(string()) : new Numeral(number());
        }

        private int number() {
            int sign = accept('-') ? -1 : 1;
            int number = 0;
            while (peek() >= '0' && peek() <= '9') {
                number = number * 10 + input[position++] - '0';
            }
            return sign * number;
        }

        private String string() {
            expect('"');
            StringBuilder text = new StringBuilder();
            while (peek() != '"') {
                if (peek() == '\\') {
                    position++;
                }
                text.append(input[position++]);
            }
            position++;
            return text.toString();
        }

        private char peek() {
            return position < input.length ? input[position] : '\0';
        }

        private boolean accept(char c) {
            while (peek() == ' ') {
                position++;
            }
            if (peek() != c) {
                return false;
            }
            position++;
            return true;
        }

        private void expect(char c) {
            if (!accept(c)) {
                throw new IllegalStateException("expected " + c + " at " + position);
            }
        }
    }

    static Value grow(int depth, Random random) {
        if (depth == 0) {
            return random.nextBoolean() ? new Numeral(random.nextInt(20_000) - 999) : new Text("a \"b\" " + random.nextInt(99));
        }
        int width = 1 + random.nextInt(5);
        if (random.nextBoolean()) {
            Sequence sequence = new Sequence();
            for (int i = 0; i < width; i++) {
                sequence.items.add(grow(depth - 1, random));
            }
            return sequence;
        }
        Table table = new Table();
        for (int i = 0; i < width; i++) {
            table.members.put("key" + i, grow(depth - 1, random));
        }
        return table;
    }

    public static void main(String[] args) {
        int documents = Integer.parseInt(args[0]);
        int depth = Integer.parseInt(args[1]);
        Random random = new Random(Long.parseLong(args[2]));
        long length = 0;
        long checksum = 0;
        for (int i = 0; i < documents; i++) {
            StringBuilder text = new StringBuilder();
            grow(depth, random).print(text);
            length += text.length();
            checksum = checksum * 31 + new Parser(text.toString()).value().weight();
        }
        System.out.println(length + " characters, checksum " + checksum);
    }
}
