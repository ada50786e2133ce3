import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** One slicing case a method, with the expected lines marked. Blank lines separate the cases. */
class Cases {
    static int total;
    int left, right;
    final int size = Integer.parseInt("3");

    static void sumAndProduct(int n) {
        int sum = 0;
        int product = 1; // in
        int i = 1; // in
        while (i <= n) { // in
            sum += i;
            product *= i; // in
            i++; // in
        }
        System.out.println(sum);
        System.out.println(product); // slice product
    }

    static int readsAreFollowedOnlyIfNamed(int n) {
        int x = n + 1; // in
        int y = n + 2;
        return x + y; // slice x
    }

    static int controllingBranches(int n) {
        int x = 1; // in
        int limit = n * 2; // in
        if (limit > 5) { // in
            return x; // slice
        }
        x = 2;
        return x;
    }

    static int loopOnOneLine(int n) {
        int x = 1; // in
        int step = 2; // in
        while (n-- > 0) x += step; // slice x
        return x;
    }

    static int namesOfOtherScopes(int n) {
        int count = 0;
        for (int i = 0; i < n; i++) {
            count += i;
        }
        for (int i = 5; i < 9; i++) { // in
            count += i; // slice i
        }
        return count;
    }

    static int assignedInBothArms(int n) {
        int x;
        if (n > 0) { // in
            x = 1; // in
        } else {
            x = 2; // in
        }
        return n; // slice x
    }

    static int breakAndContinue(int[] values) {
        int sum = 0; // in
        int others = 0;
        for (int value : values) { // in
            if (value < 0) { // in
                break; // in
            }
            if (value == 1) { // in
                continue; // in
            }
            sum += value; // in
            if (value == 2) {
                continue;
            }
            others++;
        }
        return sum; // slice
    }

    static int switches(int n) {
        int x = 0; // in
        int y = 0;
        switch (n) { // in
            case 1:
                x = 1; // in
                break; // in
            case 2:
                y = 2;
            case 3:
                x += 3; // in
        }
        return x; // slice
    }

    static void endlessLoop(int n) {
        int x = 0; // in
        int y = 0;
        while (true) {
            if (n > 3) {
                y++;
            }
            x++; // in
            total = x; // slice
        }
    }

    int fields(Cases other) {
        left = 1;
        right = 2;
        left = 3; // in
        other.left = 4; // in
        return left; // slice
    }

    static int storeToAnotherObject(Cases a, Cases b) {
        a.left = 1; // in
        a = b; // in
        a.left = 2; // in
        a = b.next(); // in
        return a.left; // slice
    }

    Cases next() {
        return this;
    }

    int fieldAsVariable(int n) {
        left = n; // in
        right = n;
        total = n;
        return 0; // slice left
    }

    static int arrays(int[] a, int[] b, long[] c, int i) {
        a[0] = 1; // in
        a[1] = 2;
        b[i] = 3; // in
        c[0] = 4;
        return a[0]; // slice
    }

    static int arraysThatStayInTheMethod(int n) {
        int[] a = new int[n]; // in
        int[] b = new int[n];
        a[n - 1] = 1; // in
        b[n - 1] = 2;
        System.out.println(b[0]);
        return a[0]; // slice
    }

    static int[] anArrayStandsForItsElements(int n) {
        int[] a = {7, 8}; // in
        int x = n * 2; // in
        int y = n * 3;
        a[1] = x; // in
        return a; // slice a
    }

    void bumpLeft() {
        left++;
    }

    void bumpRight() {
        right++;
    }

    int getLeft() {
        return left;
    }

    int callsGoByTheirSummaries(int n) {
        left = n; // in
        right = n;
        bumpLeft(); // in
        bumpRight();
        return getLeft(); // slice
    }

    int unknownCodeWritesAllButFinalFields(Runnable task) {
        task.run();
        return size; // slice
    }

    int unknownCodeWritesTheRest(Runnable task) {
        task.run(); // in
        return left; // slice
    }

    static int libraryCalls(int n) {
        List<Integer> list = new ArrayList<>(); // in
        int m = n + 1; // in
        int unused = Math.abs(n);
        list.add(m); // in
        return list.size(); // slice
    }

    static int handlers(int a, int b) {
        int state = 0; // in
        int other = 0;
        int divisor = b - 1; // in
        try {
            other = a / divisor; // in
            state = 1; // in
        } catch (ArithmeticException e) {
            other = -1;
        }
        return state; // slice
    }

    static Object caughtExceptions(int n) {
        RuntimeException error = new IllegalStateException(); // in
        try {
            n++;
            throw error; // in
        } catch (RuntimeException e) { // in
            return e; // slice
        }
    }

    static int uncaughtExceptionsCreateNoDependence(int a, int b) {
        int x = a + 1; // in
        int y = a / b;
        return x; // slice
    }

    static IntUnaryOperator lambdas(int n) {
        int outer = n + 1;
        return value -> {
            int twice = value * 2; // in
            int thrice = value * 3;
            return twice + outer; // slice
        };
    }

    int onward(int n) {
        int x = n + 1; // forward
        int y = n + 2;
        left = x; // in
        right = y;
        if (left > 0) { // in
            y = 7; // in
        }
        total = right;
        x = 0;
        n = x;
        return y; // in
    }

    static int onwardFromAVariable(int n, int m) {
        total = n;
        int x = m + 1; // forward n
        int y = n + 2; // in
        return x;
    }

    static String onwardAlongExceptions(int n) {
        int divisor = n - 1; // forward
        String text = "";
        try {
            n = 10 / divisor; // in
        } catch (ArithmeticException e) { // in
            text = e.getMessage(); // in
        }
        return text; // in
    }
}
