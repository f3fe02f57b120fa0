package io.mortise.search.match;

import io.mortise.search.index.Document;
import io.mortise.search.schema.Field;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** Matches what all children match, with their words near each other or in order if that is asked for. */
record AndMatcher(Context context, List<Matcher> children, int slop, boolean inOrder, List<Field> textFields)
        implements Matcher {

    private static final int FIRST_LIMIT = 16;

    @Override
    public long estimate(long limit) {
        return children.stream().mapToLong(child -> child.estimate(limit)).min().orElse(0);
    }

    @Override
    public RoaringBitmap select() {
        int rarest = rarestChild();
        RoaringBitmap found = children.get(rarest).select();
        for (int index = 0; index < children.size() && !found.isEmpty(); index++) {
            found = index == rarest ? found : context.narrow(found, children.get(index));
        }
        return slop < 0 && !inOrder ? found : context.filter(found, this::areNear);
    }

    @Override
    public boolean matches(Document document) {
        for (Matcher child : children) {
            if (!child.matches(document)) {
                return false;
            }
        }
        return (slop < 0 && !inOrder) || areNear(document);
    }

    @Override
    public double score(Document document) {
        double sum = 0;
        for (Matcher child : children) {
            sum += child.score(document);
        }
        return sum;
    }

    @Override
    public boolean isTextual() {
        return children.stream().anyMatch(Matcher::isTextual);
    }

    @Override
    public boolean wants(Field field, String word) {
        return children.stream().anyMatch(child -> child.wants(field, word));
    }

    /** The limit grows step by step, so that a wide range is never counted further than the rarest child. */
    private int rarestChild() {
        for (long limit = FIRST_LIMIT; ; limit *= 4) {
            int rarest = -1;
            long fewest = limit;
            for (int index = 0; index < children.size(); index++) {
                long count = children.get(index).estimate(fewest);
                if (count < fewest) {
                    rarest = index;
                    fewest = count;
                }
            }
            if (rarest >= 0) {
                return rarest;
            }
        }
    }

    private boolean areNear(Document document) {
        List<Matcher> placed = children.stream()
                .filter(child -> child.isTextual() && !(child instanceof PreferredMatcher))
                .toList();
        return placed.size() < 2
                || textFields.stream().anyMatch(field -> areNear(placed, field, document.words(field)));
    }

    /** Tries each word as the first. Each child then takes its earliest word that no other child has taken. */
    private boolean areNear(List<Matcher> placed, Field field, String[] words) {
        long span = slop < 0 ? words.length : (long) slop + placed.size();
        boolean[] isFound = new boolean[placed.size()];
        for (int start = 0; start < words.length; start++) {
            Arrays.fill(isFound, false);
            int found = 0;
            for (int at = start; at < words.length && at - start < span && !words[at].equals(Document.BOUNDARY); at++) {
                context.budget().step();
                for (int child = inOrder ? found : 0; child < (inOrder ? found + 1 : isFound.length); child++) {
                    if (!isFound[child] && placed.get(child).wants(field, words[at])) {
                        isFound[child] = true;
                        found++;
                        break;
                    }
                }
                if (found == placed.size()) {
                    return true;
                }
                if (found == 0) {
                    break;
                }
            }
        }
        return false;
    }
}
