// args: 4 2
// bench-args: 13 10

/** The fast Fourier transform and its inverse, on immutable complex numbers. */
public class Fourier {
    record Complex(double real, double imaginary) {
        Complex plus(Complex other) {
            return new Complex(real + other.real, imaginary + other.imaginary);
        }

        Complex minus(Complex other) {
            return new Complex(real - other.real, imaginary - other.imaginary);
        }

        Complex times(Complex other) {
            return new Complex(real * other.real - imaginary * other.imaginary, real * other.imaginary + imaginary * other.real);
        }
    }

    static Complex[] transform(Complex[] values, int sign) {
        int half = values.length / 2;
        if (half == 0) {
            return values;
        }
        Complex[] even = new Complex[half];
        Complex[] odd = new Complex[half];
        for (int i = 0; i < half; i++) {
            even[i] = values[2 * i];
            odd[i] = values[2 * i + 1];
        }
        even = transform(even, sign);
        odd = transform(odd, sign);
        Complex[] result = new Complex[values.length];
        for (int i = 0; i < half; i++) {
            double angle = sign * Math.PI * i / half;
            Complex turned = new Complex(Math.cos(angle), Math.sin(angle)).times(odd[i]);
            result[i] = even[i].plus(turned);
            result[i + half] = even[i].minus(turned);
        }
        return result;
    }

    public static void main(String[] args) {
        Complex[] signal = new Complex[1 << Integer.parseInt(args[0])];
        long checksum = 0;
        for (int round = Integer.parseInt(args[1]); round > 0; round--) {
            for (int i = 0; i < signal.length; i++) {
                signal[i] = new Complex(i * round % 17, i % 5);
            }
            for (Complex value : transform(transform(signal, -1), 1)) {
                checksum = checksum * 31 + Math.round(value.real() / signal.length);
            }
        }
        System.out.println(checksum);
    }
}
