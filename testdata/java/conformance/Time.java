import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

/** Clocks, dates and time zones. */
public class Time {
    public static void main(String[] args) throws InterruptedException {
        long start = System.nanoTime();
        Instant before = Instant.now();
        Thread.sleep(20);
        System.out.println((System.nanoTime() - start >= 20_000_000) + " " + Instant.now().isAfter(before));

        LocalDate leap = LocalDate.parse("2024-02-29");
        System.out.println(leap.plusYears(1) + " " + leap.getDayOfWeek() + " " + Period.between(LocalDate.EPOCH, leap));
        ZonedDateTime night = ZonedDateTime.of(2021, 3, 28, 1, 30, 0, 0, ZoneId.of("Europe/Paris"));
        System.out.println(night.plusHours(1) + " " + Duration.between(night, night.plusDays(1)));
        System.out.println(DateTimeFormatter.ofPattern("EEEE d MMMM yyyy", Locale.US).format(night));
        SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd HH:mm Z", Locale.US);
        format.setTimeZone(TimeZone.getTimeZone("Asia/Tokyo"));
        System.out.println(format.format(Date.from(night.toInstant())));
    }
}
