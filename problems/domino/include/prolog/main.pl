% Other judges compile this beside an entry that defines only domino/1.
:- dynamic pedra/2.

main :-
    prompt(_, ''),
    % Facts from the author's own trials must not reach the test.
    abolish(pedra/2),
    dynamic(pedra/2),
    judge_read_facts,
    (   with_output_to(string(_), domino(Order))
    ->  format("L = ~q~n", [Order])
    ;   format("false~n", [])
    ).

judge_read_facts :-
    read_term(user_input, Fact, []),
    (   Fact == end_of_file -> true ; assertz(Fact), judge_read_facts ).
