// args: 3 5 3
// bench-args: 80 9 3
import java.util.Random;

/** Differentiates, simplifies and evaluates random expression trees, each by a generic visitor. */
public class Visitors {
    interface Visitor<R> {
        R constant(Constant constant);

        R variable(Variable variable);

        R sum(Sum sum);

        R product(Product product);
    }

    interface Expression {
        <R> R accept(Visitor<R> visitor);
    }

    record Constant(long value) implements Expression {
        public <R> R accept(Visitor<R> visitor) {
            return visitor.constant(this);
        }
    }

    record Variable(int index) implements Expression {
        public <R> R accept(Visitor<R> visitor) {
            return visitor.variable(this);
        }
    }

    record Sum(Expression left, Expression right) implements Expression {
        public <R> R accept(Visitor<R> visitor) {
            return visitor.sum(this);
        }
    }

    record Product(Expression left, Expression right) implements Expression {
        public <R> R accept(Visitor<R> visitor) {
            return visitor.product(this);
        }
    }

    record Evaluator(long[] bindings) implements Visitor<Long> {
        public Long constant(Constant constant) {
            return constant.value();
        }

        public Long variable(Variable variable) {
            return bindings[variable.index()];
        }

        public Long sum(Sum sum) {
            return sum.left().accept(this) + sum.right().accept(this);
        }

        public Long product(Product product) {
            return product.left().accept(this) * product.right().accept(this) % 1_000_003;
        }
    }

    record Differentiator(int by) implements Visitor<Expression> {
        public Expression constant(Constant constant) {
            return new Constant(0);
        }

        public Expression variable(Variable variable) {
            return new Constant(variable.index() == by ? 1 : 0);
        }

        public Expression sum(Sum sum) {
            return new Sum(sum.left().accept(this), sum.right().accept(this));
        }

        public Expression product(Product product) {
            return new Sum(
                    new Product(product.left().accept(this), product.right()),
                    new Product(product.left(), product.right().accept(this)));
        }
    }

    static final class Simplifier implements Visitor<Expression> {
        private int rewrites;

        public Expression constant(Constant constant) {
            return constant;
        }

        public Expression variable(Variable variable) {
            return variable;
        }

        public Expression sum(Sum sum) {
            Expression left = sum.left().accept(this);
            Expression right = sum.right().accept(this);
            if (is(left, 0) || is(right, 0)) {
                rewrites++;
                return is(left, 0) ? right : left;
            }
            return new Sum(left, right);
        }

        public Expression product(Product product) {
            Expression left = product.left().accept(this);
            Expression right = product.right().accept(this);
            if (is(left, 0) || is(right, 1)) {
                rewrites++;
                return left;
            }
            if (is(right, 0) || is(left, 1)) {
                rewrites++;
                return right;
            }
            return new Product(left, right);
        }

        private static boolean is(Expression expression, long value) {
            return expression instanceof Constant constant && constant.value() == value;
        }
    }

    static Expression grow(int depth, Random random) {
        if (depth == 0) {
            return random.nextBoolean() ? new Constant(random.nextInt(6)) : new Variable(random.nextInt(3));
        }
        Expression left = grow(depth - 1, random);
        Expression right = grow(depth - 1, random);
        return random.nextBoolean() ? new Sum(left, right) : new Product(left, right);
    }

    public static void main(String[] args) {
        int trees = Integer.parseInt(args[0]);
        int depth = Integer.parseInt(args[1]);
        Random random = new Random(Long.parseLong(args[2]));
        Simplifier simplifier = new Simplifier();
        long checksum = 0;
        for (int i = 0; i < trees; i++) {
            Expression slope = grow(depth, random).accept(new Differentiator(i % 3)).accept(simplifier);
            for (long x = 0; x < 8; x++) {
                checksum = checksum * 31 + slope.accept(new Evaluator(new long[] {x, i, x - i}));
            }
        }
        System.out.println(simplifier.rewrites + " rewrites, checksum " + checksum);
    }
}
