/** Concatenation, interning, both internal encodings, and boxing. */
public class Strings {
    public static void main(String[] args) {
        Object nothing = null;
        Object nullText = new Object() {
            @Override
            public String toString() {
                return null;
            }
        };
        byte b = -3;
        short s = 300;
        char c = 'c';
        System.out.println(b + s + "|" + b + s + c + '\1' + "\2" + 1.5f + 1e100 + (1L << 40) + true + nothing + nullText);

        String built = new StringBuilder("lite").append("ral").toString();
        System.out.println((built == "literal") + " " + built.equals("literal") + " " + ("lite" + "ral" == "literal"));
        System.out.println((new String("literal").intern() == "literal") + " " + ((built + "") == built));

        String wide = "a\u00e9\u4e16\ud83d\ude00\ud800\0";
        System.out.println(wide.length() + " " + wide.codePointAt(3) + " " + (int) wide.charAt(5) + " " + wide.hashCode());
        System.out.println(wide.indexOf('\u4e16') + " " + wide.compareTo("a\u00e9z") + " " + (wide + c).substring(7));
        System.out.println(String.join("/", "one,two,,three".split(",")) + " " + " pad ".strip().repeat(2).replace('a', 'o'));
        System.out.println(new StringBuilder("stressed").reverse().insert(0, 42).deleteCharAt(1));

        Integer small = 127;
        Integer large = 1000 + args.length;
        System.out.println((small == Integer.valueOf(127)) + " " + (large == Integer.valueOf(1000)) + " " + large.equals(1000L));
        System.out.println(Long.toHexString(-2) + " " + Integer.parseInt("-7f", 16) + " " + Double.parseDouble("1.25e-3"));
    }
}
