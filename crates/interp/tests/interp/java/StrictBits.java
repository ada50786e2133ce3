import java.util.Random;
import java.util.function.DoubleUnaryOperator;

/** Sums up every bit of what StrictMath gives, on ordinary, extreme and special arguments. */
public class StrictBits {
    static final double[] SPECIAL = {
        0, 1, 0.5, 2, 22, 709.7, 710.4, 710.5, 1e-310, 1e-20, 1e-9, 1 + 1e-9, 1 - 1e-9, 1e300,
        Double.MIN_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN,
    };

    static void sum(String name, int count, DoubleUnaryOperator function) {
        Random random = new Random(1);
        long[] sums = new long[5];
        for (int i = 0; i < count; i++) {
            double[] arguments = {
                SPECIAL[i / 2 % SPECIAL.length] * (i % 2 == 0 ? 1 : -1),
                random.nextDouble() * 4 - 2,
                Math.scalb(random.nextDouble() - 0.3, random.nextInt(60) - 30),
                Double.longBitsToDouble(random.nextLong()),
                i * Math.PI / 2 + (i % 3) * Math.scalb(random.nextDouble(), -random.nextInt(40)),
            };
            for (int k = 0; k < sums.length; k++) {
                sums[k] = sums[k] * 31 + Double.doubleToLongBits(function.applyAsDouble(arguments[k]));
            }
        }
        System.out.println(name + java.util.Arrays.toString(sums));
    }

    public static void main(String[] args) {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 3000;
        sum("sin", count, StrictMath::sin);
        sum("cos", count, StrictMath::cos);
        sum("tan", count, StrictMath::tan);
        sum("asin", count, StrictMath::asin);
        sum("acos", count, StrictMath::acos);
        sum("atan", count, StrictMath::atan);
        sum("atan2", count, x -> StrictMath.atan2(x, 0.7) + StrictMath.atan2(-3, x));
        sum("log", count, StrictMath::log);
        sum("log10", count, StrictMath::log10);
        sum("log1p", count, StrictMath::log1p);
        sum("expm1", count, StrictMath::expm1);
        sum("sinh", count, StrictMath::sinh);
        sum("cosh", count, StrictMath::cosh);
        sum("tanh", count, StrictMath::tanh);
        sum("sqrt", count, StrictMath::sqrt);
        sum("remainder", count, x -> StrictMath.IEEEremainder(x, 0.7));
    }
}
