% Memoised search: a bar wins if some bite leaves a bar that does not.
:- dynamic known/3.

outcome([], 'N') :- !.
outcome(Bar, Outcome) :-
    term_hash(Bar, Hash),
    (   known(Hash, Bar, Known)
    ->  Outcome = Known
    ;   ( bite(Bar, Left), outcome(Left, Reply), Reply == 'P' -> Outcome = 'N' ; Outcome = 'P' ),
        assertz(known(Hash, Bar, Outcome))
    ).

bite([_|_], []).
bite([Row|Rows], Left) :-
    Longest is Row - 1,
    between(1, Longest, Length),
    maplist(cut(Length), [Row|Rows], Left).
bite([Row|Rows], [Row|Left]) :-
    bite(Rows, Left).

cut(Length, Row, Cut) :- Cut is min(Row, Length).

main :-
    read_line_to_string(user_input, Line),
    (   Line == end_of_file
    ->  true
    ;   split_string(Line, " ", "", Words),
        maplist(number_string, Rows, Words),
        exclude(==(0), Rows, Bar),
        outcome(Bar, Outcome),
        writeln(Outcome),
        main
    ).
