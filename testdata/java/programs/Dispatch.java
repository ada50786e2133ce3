/** Overriding, default methods, bridges, hidden fields and type tests. */
public class Dispatch {
    interface Named {
        default String name() {
            return "named " + secret();
        }

        private String secret() {
            return "secret";
        }

        static String kind() {
            return "static";
        }
    }

    interface Loud extends Named {
        @Override
        default String name() {
            return Named.super.name() + "!";
        }
    }

    interface Quiet extends Named {}

    abstract static class Animal implements Quiet {
        String label = "animal";

        abstract Object sound();

        private String own() {
            return "Animal.own";
        }

        String callOwn() {
            return own();
        }
    }

    static class Dog extends Animal implements Loud, Comparable<Dog> {
        String label = "dog";

        @Override
        String sound() {
            return "woof";
        }

        String own() {
            return "Dog.own";
        }

        @Override
        public int compareTo(Dog other) {
            return sound().length() - other.sound().length();
        }
    }

    static class Puppy extends Dog {
        @Override
        String sound() {
            return super.sound() + "ie";
        }
    }

    class Inner {
        int outerValue() {
            return value;
        }
    }

    private int value = 9;

    @SuppressWarnings("unchecked")
    public static void main(String[] args) {
        Animal cat = new Animal() {
            @Override
            Object sound() {
                return "meow";
            }

            @Override
            public String name() {
                return "cat";
            }
        };
        for (Animal animal : new Animal[] {new Dog(), new Puppy(), cat}) {
            System.out.println(animal.sound() + " " + animal.name() + " " + animal.callOwn() + " " + animal.label);
        }
        System.out.println(new Dog().label + " " + Named.kind() + " " + new Dispatch().new Inner().outerValue());

        Comparable<Object> raw = (Comparable<Object>) (Object) new Puppy();
        System.out.println(raw.compareTo(new Dog()));
        try {
            raw.compareTo(cat);
        } catch (ClassCastException e) {
            System.out.println("the bridge casts");
        }

        for (Object object : new Object[] {new Dog[0], new Puppy[0][0], new int[0], new int[0][0], cat, null}) {
            System.out.println((object instanceof Named[]) + " " + (object instanceof Object[]) + " "
                    + (object instanceof Loud[][]) + " " + (object instanceof Cloneable) + " " + (object instanceof Named));
        }
    }
}
