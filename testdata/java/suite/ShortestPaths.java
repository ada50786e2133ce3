// args: 100 2 5
// bench-args: 8000 8 5
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** Dijkstra's algorithm on a random graph of vertex and edge objects, with library collections. */
public class ShortestPaths {
    static final class Vertex {
        private final List<Edge> edges = new ArrayList<>();
        private int distance;
        private Vertex previous;

        void connect(Vertex target, int weight) {
            edges.add(new Edge(target, weight));
        }

        int hops() {
            int hops = 0;
            for (Vertex step = previous; step != null; step = step.previous) {
                hops++;
            }
            return hops;
        }
    }

    record Edge(Vertex target, int weight) {}

    record Visit(Vertex vertex, int distance) implements Comparable<Visit> {
        @Override
        public int compareTo(Visit other) {
            return Integer.compare(distance, other.distance);
        }
    }

    private final List<Vertex> vertices = new ArrayList<>();

    ShortestPaths(int size, Random random) {
        for (int i = 0; i < size; i++) {
            vertices.add(new Vertex());
        }
        for (int i = 0; i < size; i++) {
            vertices.get(i).connect(vertices.get((i + 1) % size), 500);
            for (int j = 0; j < 4; j++) {
                vertices.get(i).connect(vertices.get(random.nextInt(size)), 1 + random.nextInt(200));
            }
        }
    }

    void searchFrom(Vertex source) {
        for (Vertex vertex : vertices) {
            vertex.distance = Integer.MAX_VALUE;
            vertex.previous = null;
        }
        source.distance = 0;
        PriorityQueue<Visit> frontier = new PriorityQueue<>();
        frontier.add(new Visit(source, 0));
        while (!frontier.isEmpty()) {
            Visit visit = frontier.poll();
            if (visit.distance() > visit.vertex().distance) {
                continue;
            }
            for (Edge edge : visit.vertex().edges) {
                int distance = visit.distance() + edge.weight();
                if (distance < edge.target().distance) {
                    edge.target().distance = distance;
                    edge.target().previous = visit.vertex();
                    frontier.add(new Visit(edge.target(), distance));
                }
            }
        }
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        int searches = Integer.parseInt(args[1]);
        Random random = new Random(Long.parseLong(args[2]));
        ShortestPaths graph = new ShortestPaths(size, random);
        for (int i = 0; i < searches; i++) {
            graph.searchFrom(graph.vertices.get(random.nextInt(size)));
            long distances = 0;
            long hops = 0;
            for (Vertex vertex : graph.vertices) {
                distances += vertex.distance;
                hops += vertex.hops();
            }
            System.out.println("distance " + distances + ", hops " + hops);
        }
    }
}
