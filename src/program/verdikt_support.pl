% What the drivers of Prolog programs share.
:- module(verdikt_support, [check_syntax/2, load_program/2, finish_with/1]).

:- meta_predicate finish_with(0).

%!  check_syntax(+Files, -Terms) is det.
%   Reads the files without running them, and exits with 1 after any syntax error.
check_syntax(Files, Terms) :-
    findall(Term, (member(File, Files), file_term(File, Term)), Terms),
    (   memberchk('$syntax_error', Terms) -> halt(1) ; true ).

file_term(File, Term) :-
    open(File, read, Stream, [encoding(utf8)]),
    (   peek_string(Stream, 2, "#!") -> skip(Stream, 0'\n) ; true ),
    repeat,
    catch(read_term(Stream, Term, [module(user)]), Error,
          (print_message(error, Error), Term = '$syntax_error')),
    (   Term == end_of_file
    ->  !, fail
    ;   nonvar(Term),
        ignore((Term = (:- Directive), catch(adopt_syntax(Directive), _, true)))
    ).

% Only directives that change how later clauses are read.
adopt_syntax((First, Second)) :- !, ignore(adopt_syntax(First)), adopt_syntax(Second).
adopt_syntax(op(Priority, Type, Name)) :- op(Priority, Type, user:Name).
adopt_syntax(module(_, Exports)) :-
    forall(member(op(P, T, N), Exports), adopt_syntax(op(P, T, N))).
adopt_syntax(use_module(library(Name))) :- user:use_module(library(Name)).
adopt_syntax(use_module(library(Name), _)) :- user:use_module(library(Name)).
adopt_syntax(ensure_loaded(library(Name))) :- user:use_module(library(Name)).
adopt_syntax([library(Name)]) :- user:use_module(library(Name)).
adopt_syntax(set_prolog_flag(Flag, Value)) :- set_prolog_flag(Flag, Value).

%!  load_program(+Folder, +Files) is det.
%   Loads the entry, which comes first, after the other files.
load_program(Folder, [Entry|Others]) :-
    prompt(_, ''),
    set_prolog_flag(argv, []),
    append(Others, [Entry], Files),
    forall(member(File, Files),
           ( atomic_list_concat([Folder, /, File], Path),
             load_files(user:Path, [if(not_loaded), encoding(utf8)]) )).

%!  finish_with(:Goal)
%   Exits with 0 if Goal succeeds, else with 1.
finish_with(Goal) :-
    catch(Goal, Error, crash(Error)) -> halt(0) ; crash(format("the goal failed", [])).

crash(unwind(halt(Code))) :- !, halt(Code).
crash(Error) :- print_message(error, Error), halt(1).
