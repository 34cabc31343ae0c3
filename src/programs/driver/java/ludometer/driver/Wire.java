package ludometer.driver;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Reads requests, which are JSON values in a binary form that is quick to read, and writes JSON. */
final class Wire {
    private Wire() {}

    /** Reads one value. A list of small integers becomes an {@code int[]}. */
    static Object read(DataInputStream in) throws IOException {
        int tag = in.readByte();
        switch (tag) {
            case 'N':
                return null;
            case 'B':
                return in.readBoolean();
            case 'L':
                return in.readLong();
            case 'D':
                return in.readDouble();
            case 'S':
                return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
            case 'I':
                int[] numbers = new int[in.readInt()];
                ByteBuffer.wrap(in.readNBytes(4 * numbers.length)).asIntBuffer().get(numbers);
                return numbers;
            case 'A':
                List<Object> items = new ArrayList<>();
                for (int left = in.readInt(); left > 0; left--) {
                    items.add(read(in));
                }
                return items;
            case 'M':
                Map<Object, Object> fields = new LinkedHashMap<>();
                for (int left = in.readInt(); left > 0; left--) {
                    fields.put(read(in), read(in));
                }
                return fields;
            default:
                throw new IOException("unknown tag in a request");
        }
    }

    /** The JSON for a map, a list, a string, a number or a boolean. */
    static String json(Object value) {
        if (value instanceof Map) {
            StringJoiner fields = new StringJoiner(",", "{", "}");
            for (Map.Entry<?, ?> field : ((Map<?, ?>) value).entrySet()) {
                fields.add(json(field.getKey()) + ":" + json(field.getValue()));
            }
            return fields.toString();
        }
        if (value instanceof List) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            for (Object item : (List<?>) value) {
                items.add(json(item));
            }
            return items.toString();
        }
        if (!(value instanceof String)) {
            return value.toString();
        }
        StringBuilder text = new StringBuilder("\"");
        for (char letter : ((String) value).toCharArray()) {
            boolean isPlain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
            text.append(isPlain ? String.valueOf(letter) : String.format("\\u%04x", (int) letter));
        }
        return text.append('"').toString();
    }
}
