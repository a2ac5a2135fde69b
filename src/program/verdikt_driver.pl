% Runs a Prolog program: its own start-up goals if it has any, else main/0.
:- module(verdikt_driver, []).
:- use_module(verdikt_support).

:- dynamic start_goal/1, loading/0.

check :-
    current_prolog_flag(argv, Files),
    check_syntax(Files, _),
    halt(0).

run :-
    current_prolog_flag(argv, [Folder|Files]),
    assertz(loading),
    finish_with((load_program(Folder, Files), retractall(loading), start)).

start :- start_goal(_), !, forall(start_goal(Goal), Goal).
start :- current_predicate(user:main/0), !, user:main.
start.

% While loading, an error or a failure would be only a warning, so these goals wait.
:- multifile user:term_expansion/2.
user:term_expansion((:- Directive), []) :-
    loading,
    nonvar(Directive),
    deferred(Directive, Goal),
    prolog_load_context(module, Module),
    \+ module_property(Module, class(library)),
    \+ module_property(Module, class(system)),
    assertz(start_goal(Module:Goal)).

deferred(initialization(Goal), Goal).
deferred(initialization(Goal, main), Goal).
deferred(main, main).
deferred((main, Rest), (main, Rest)).
