/** The program of docs/call-graphs.md, and of the tests of the call graph commands. */
public class Shop {
    interface Payment {
        int fee();
    }

    static class Cash implements Payment {
        public int fee() { return 0; }
    }

    static class Card implements Payment {
        public int fee() { return 2; }
    }

    static class Cheque implements Payment {
        public int fee() { return 9; }
    }

    static int pay(Payment payment) { return 100 + payment.fee(); }

    static int audit() { return 1; }

    static void print(int sum) throws Exception {
        Runtime.getRuntime().exec(new String[] {"lp", "receipt-" + sum});
    }

    static void testCash() { pay(new Cash()); }

    static void testCard() { pay(new Card()); }

    public static void main(String[] args) throws Exception {
        print(pay(new Cash()) + pay(new Card()));
    }
}
