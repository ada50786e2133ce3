// args: 10 5 2
// bench-args: 120 12 2
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Renders reflecting spheres over a plane, with an immutable vector class. */
public class RayTracer {
    record Vector(double x, double y, double z) {
        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y, z + other.z);
        }

        Vector minus(Vector other) {
            return new Vector(x - other.x, y - other.y, z - other.z);
        }

        Vector times(double factor) {
            return new Vector(x * factor, y * factor, z * factor);
        }

        double dot(Vector other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vector unit() {
            return times(1 / Math.sqrt(dot(this)));
        }
    }

    record Ray(Vector origin, Vector direction) {
        Vector at(double distance) {
            return origin.plus(direction.times(distance));
        }
    }

    interface Surface {
        /** How far along the ray the surface is: negative if the ray misses it. */
        double distance(Ray ray);

        Vector normal(Vector point);

        Vector colour(Vector point);
    }

    record Sphere(Vector centre, double radius, Vector paint) implements Surface {
        public double distance(Ray ray) {
            Vector offset = centre.minus(ray.origin());
            double along = offset.dot(ray.direction());
            double discriminant = radius * radius - offset.dot(offset) + along * along;
            return discriminant < 0 ? -1 : along - Math.sqrt(discriminant);
        }

        public Vector normal(Vector point) {
            return point.minus(centre).unit();
        }

        public Vector colour(Vector point) {
            return paint;
        }
    }

    record Floor(double height) implements Surface {
        public double distance(Ray ray) {
            return ray.direction().y() >= 0 ? -1 : (height - ray.origin().y()) / ray.direction().y();
        }

        public Vector normal(Vector point) {
            return new Vector(0, 1, 0);
        }

        public Vector colour(Vector point) {
            return ((int) point.x() + (int) point.z()) % 2 == 0 ? new Vector(1, 1, 1) : new Vector(0.2, 0.2, 0.2);
        }
    }

    record Hit(Surface surface, double distance) {}

    private final List<Surface> surfaces = new ArrayList<>();
    private final Vector light = new Vector(-5, 10, -2);

    Hit nearest(Ray ray) {
        Hit nearest = null;
        for (Surface surface : surfaces) {
            double distance = surface.distance(ray);
            if (distance > 1e-6 && (nearest == null || distance < nearest.distance())) {
                nearest = new Hit(surface, distance);
            }
        }
        return nearest;
    }

    Vector trace(Ray ray, int bounces) {
        Hit hit = nearest(ray);
        if (hit == null) {
            return new Vector(0.3, 0.5, 0.8);
        }
        Vector point = ray.at(hit.distance());
        Vector normal = hit.surface().normal(point);
        Vector toLight = light.minus(point).unit();
        double brightness = nearest(new Ray(point, toLight)) == null ? Math.max(0.1, normal.dot(toLight)) : 0.1;
        Vector colour = hit.surface().colour(point).times(brightness);
        if (bounces == 0) {
            return colour;
        }
        Vector reflected = ray.direction().minus(normal.times(2 * normal.dot(ray.direction())));
        return colour.times(0.7).plus(trace(new Ray(point, reflected), bounces - 1).times(0.3));
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        int spheres = Integer.parseInt(args[1]);
        Random random = new Random(Long.parseLong(args[2]));
        RayTracer scene = new RayTracer();
        scene.surfaces.add(new Floor(-2));
        for (int i = 0; i < spheres; i++) {
            Vector centre = new Vector(random.nextDouble() * 8 - 4, random.nextDouble() * 4 - 1, 6 + i * 0.5);
            Vector paint = new Vector(random.nextDouble(), random.nextDouble(), random.nextDouble());
            scene.surfaces.add(new Sphere(centre, 0.5 + random.nextDouble(), paint));
        }
        Vector eye = new Vector(0, 0, 0);
        long checksum = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                Vector direction = new Vector((double) column / size - 0.5, 0.5 - (double) row / size, 1).unit();
                Vector colour = scene.trace(new Ray(eye, direction), 3).times(255);
                checksum = checksum * 31 + ((int) colour.x() << 16 | (int) colour.y() << 8 | (int) colour.z());
            }
        }
        System.out.println(checksum);
    }
}
