# The protocol of the SPEI paper (see docs/drought.md).
source: simulated  # used only without --data; the paper's series is not public
drought: {scale: 48}  # assumed
drivers: []
split: {test_start: 1998}
baselines: [climatology, persistence]
architectures: [single_lstm]  # assumed: 50 units
network: {window: 48, dropout: 0, batch_size: 32}
comparison:
  optimizers: [adam, rmsprop, sgd, adadelta, adagrad, adamax, nadam]
  free_run_years: 40
training: {epochs: 100, patience: null}
plateau: null
# The paper picks its optimizer on the test years. This picks on the last tenth of the others.
cv: {blocks: holdout, lead_in: 48}
policy: drought-paper
horizon: 12
