package io.mortise.search.index;

/** The inverted index of one field. Its methods return about how many bytes it has grown or shrunk by. */
interface FieldIndex {

    long add(Document document);

    long remove(Document document);
}
