"""The kinds of experiment, in the ledger's order. Each is drawn by its namesake in `plots`."""

KINDS = {
    "figure-1": "mirrorlab.claims.figure_1:Figure1",
    "lemma-4": "mirrorlab.claims.lemma_4:Lemma4",
    "remark-5": "mirrorlab.claims.remark_5:Remark5",
    "lemma-6": "mirrorlab.claims.lemma_6:Lemma6",
    "theorem-3": "mirrorlab.claims.theorem_3:Theorem3",
    "assumptions": "mirrorlab.claims.assumptions:Assumptions",
    "boundary": "mirrorlab.claims.boundary:Boundary",
    "flows": "mirrorlab.claims.flows:Flows",
    "examples": "mirrorlab.claims.examples:Examples",
    "theorem-7": "mirrorlab.claims.theorem_7:Theorem7",
    "hadamard": "mirrorlab.claims.hadamard:Hadamard",
    "sample-complexity": "mirrorlab.claims.sample_complexity:SampleComplexity",
    "winnowing": "mirrorlab.claims.winnowing:Winnowing",
    "stocks": "mirrorlab.claims.stocks:Stocks",
    "sqrt-t": "mirrorlab.claims.sqrt_t:SqrtT",
    "true-simplex": "mirrorlab.claims.true_simplex:TrueSimplex",
    "mixing": "mirrorlab.claims.mixing:Mixing",
    "matrices": "mirrorlab.claims.matrices:Matrices",
    "bandit": "mirrorlab.claims.bandit:Bandit",
    "implicit-bias": "mirrorlab.claims.implicit_bias:ImplicitBias",
}
