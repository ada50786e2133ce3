import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.*;
import java.util.List;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.slf4j.LoggerFactory;

/** Reads JSON with Jackson, keeps it in Derby, searches it with Lucene, and sets Logback up. */
public class Catalogue {
    public record Book(String title, int year) {}

    static final String BOOKS = """
            [{"title": "The art of counting", "year": 1998}, {"title": "Counting sheep", "year": 2004},
             {"title": "Sheep and goats", "year": 1971}]""";

    public static void main(String[] args) throws Exception {
        System.out.println(LoggerFactory.getLogger(Catalogue.class).isTraceEnabled());
        ObjectMapper json = new ObjectMapper();

        System.setProperty("derby.stream.error.field", "java.lang.System.err");
        Connection database = DriverManager.getConnection("jdbc:derby:memory:books;create=true");
        database.createStatement().execute("create table book (title varchar(40), published int)");
        PreparedStatement insert = database.prepareStatement("insert into book values (?, ?)");
        for (Book book : json.readValue(BOOKS, Book[].class)) {
            insert.setString(1, book.title());
            insert.setInt(2, book.year());
            insert.execute();
        }

        ByteBuffersDirectory index = new ByteBuffersDirectory();
        try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig())) {
            ResultSet rows = database.createStatement().executeQuery("select * from book order by published");
            while (rows.next()) {
                System.out.println(json.writeValueAsString(new Book(rows.getString(1), rows.getInt(2))));
                writer.addDocument(List.of(new TextField("title", rows.getString(1), Field.Store.NO)));
            }
        }
        IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(index));
        System.out.println(searcher.count(new TermQuery(new Term("title", "sheep"))));
    }
}
