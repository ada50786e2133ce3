// args: 5 10 4
// bench-args: 40 5000 4
import java.util.Random;

/** Gravity between mutable bodies, by the leapfrog method. */
public class NBody {
    static final class Body {
        final double mass;
        double x, y, z;
        double vx, vy, vz;

        Body(Random random) {
            mass = 0.5 + random.nextDouble();
            x = random.nextDouble() * 20;
            y = random.nextDouble() * 20;
            z = random.nextDouble() * 20;
        }

        void attract(Body other, double step) {
            double dx = other.x - x;
            double dy = other.y - y;
            double dz = other.z - z;
            double squared = dx * dx + dy * dy + dz * dz + 0.01;
            double scale = step / (squared * Math.sqrt(squared));
            vx += dx * other.mass * scale;
            vy += dy * other.mass * scale;
            vz += dz * other.mass * scale;
            other.vx -= dx * mass * scale;
            other.vy -= dy * mass * scale;
            other.vz -= dz * mass * scale;
        }

        void move(double step) {
            x += vx * step;
            y += vy * step;
            z += vz * step;
        }

        double kineticEnergy() {
            return mass * (vx * vx + vy * vy + vz * vz) / 2;
        }
    }

    private final Body[] bodies;

    NBody(int count, Random random) {
        bodies = new Body[count];
        for (int i = 0; i < count; i++) {
            bodies[i] = new Body(random);
        }
    }

    void advance(double step) {
        for (int i = 0; i < bodies.length; i++) {
            for (int j = i + 1; j < bodies.length; j++) {
                bodies[i].attract(bodies[j], step);
            }
        }
        for (Body body : bodies) {
            body.move(step);
        }
    }

    public static void main(String[] args) {
        NBody system = new NBody(Integer.parseInt(args[0]), new Random(Long.parseLong(args[2])));
        for (int steps = Integer.parseInt(args[1]); steps > 0; steps--) {
            system.advance(0.01);
        }
        double energy = 0;
        for (Body body : system.bodies) {
            energy += body.kineticEnergy();
        }
        System.out.println(Math.round(energy * 1e9));
    }
}
