/** Each case has a null check that looks redundant and is not. */
public class NeededNullChecks {
    static class Box {
        int value = 1;
        Box next;

        int constant() {
            return 7;
        }

        private int hidden() {
            return 8;
        }

        void unlink() {
            next = null;
        }
    }

    static Box shared;

    static int run(int which, Box box, Box none, boolean no) {
        int sum = 0;
        switch (which) {
            case 0: // Assigned after its check.
                sum = box.value;
                box = box.next;
                return sum + box.value;
            case 1: // Checked on one path only.
                if (no) {
                    sum = none.value;
                }
                return sum + none.value;
            case 2: // Null from the second round on.
                sum = box.value;
                for (int i = 0; i < 3; i++) {
                    sum += box.value;
                    box = box.next;
                }
                return sum;
            case 3: // A failed check proves nothing in its handler.
                try {
                    return none.value;
                } catch (NullPointerException e) {
                    System.out.print("(again) ");
                    return none.value;
                }
            case 4: // A copy whose source was checked after being replaced.
                Box copy = none;
                none = box;
                return none.value + copy.value;
            case 5: // The wrong side of a null test.
                return none == null ? none.value : 0;
            case 6: // The wrong side of a type test.
                return !(none instanceof Box) ? none.value : 0;
            case 7: // A cast lets null through.
                Object object = none;
                return ((Box) object).value;
            case 8: // A call clears the field.
                box.next = new Box();
                sum = box.next.value;
                box.unlink();
                return sum + box.next.value;
            case 9: // An alias clears the field.
                shared = box;
                box.next = box;
                sum = box.next.value;
                shared.next = null;
                return sum + box.next.value;
            case 10: // The callee never touches its receiver.
                return none.constant();
            case 11:
                return none.hidden();
            case 12: // The result is unused.
                int unused = none.value;
                return 0;
            case 13: // The elements of a fresh array.
                Box[] boxes = new Box[2];
                boxes[0] = box;
                return boxes[0].value + boxes[1].value;
            case 14: // A loop that never runs must not fail.
                for (int i = 0; i < which - 14; i++) {
                    sum += none.value;
                }
                return sum;
            case 15: // Output comes before the failure.
                for (int i = 0; i < 2; i++) {
                    System.out.print("(round) ");
                    sum += none.value;
                }
                return sum;
            case 16:
                Box constant = null;
                return constant.value;
            case 17:
                synchronized (none) {
                    return 0;
                }
            case 18:
                RuntimeException missing = no ? new RuntimeException() : null;
                throw missing;
            case 19:
                Integer boxed = no ? Integer.valueOf(1) : null;
                return boxed;
            default: // Two variables trade places.
                for (int i = 0; i < 2; i++) {
                    sum += box.value;
                    Box held = box;
                    box = none;
                    none = held;
                }
                return sum;
        }
    }

    public static void main(String[] args) {
        for (int which = 0; which <= 20; which++) {
            System.out.print(which + ": ");
            try {
                System.out.println(run(which, new Box(), null, args.length > 0));
            } catch (NullPointerException e) {
                System.out.println("null pointer");
            }
        }
    }
}
