// Generated from the Python structs. Do not edit; run: python -m scripts.generate_types

interface Responses {
  forest: ForestResponse;
  probe: ProbeResponse;
  spot: SpotResponse;
  curve: CurveResponse;
  confusion: ConfusionResponse;
  fold: FoldResponse;
  gallery: GalleryResponse;
  tree: TreeResponse;
  flowchart: FlowchartResponse;
  cut: CutResponse;
  step: StepResponse;
  manual: ManualResponse;
  rules: RulesResponse;
  sample: SampleResponse;
  votes: VotesResponse;
  refit: RefitResponse;
  sweep: SweepResponse;
  bayes: BayesResponse;
  rival: RivalResponse;
  rounds: RoundsResponse;
  importance: ImportanceResponse;
  dependence: DependenceResponse;
  usage: UsageResponse;
  form: FormResponse;
  preview: PreviewResponse;
  script: ScriptResponse;
  goal: GoalResult;
  guess: GuessResult;
}

interface ForestResponse extends Scores {
  classes: string[] | null;
  grid: Grid;
  slice_row: number | null;
  dependence_rows?: number;
  sure_share?: number;
  mistakes?: Mistakes;
  data?: DataDescription;
}

interface Scores {
  rows: number;
  training_accuracy?: number | null;
  oob_accuracy?: number | null;
  test_accuracy?: number | null;
  baseline_accuracy?: number;
  baseline_class?: number;
  training_r2?: number | null;
  oob_r2?: number | null;
  test_r2?: number | null;
  mse?: MeanSquaredErrors;
  oob_scored: number;
  test_rows?: number;
}

interface MeanSquaredErrors {
  training: number | null;
  oob: number | null;
  test: number | null;
}

interface Grid {
  width: number;
  height: number;
  frame: [number, number, number, number];
  image: string;
  values?: string;
  dtype?: string;
  aspect_ratio?: number;
}

interface Mistakes {
  training: number[];
  oob: number[];
  test?: number[];
}

interface DataDescription {
  rows: number;
  features: number;
  label: TargetAxis;
  x: Axis;
  y: Axis;
  frame: [number, number, number, number];
  is_curve: boolean;
  generated: boolean;
  marks: MarkerList;
  test_marks: MarkerList | null;
  held_out: number;
  hidden: number;
  duplicates: number;
  row_numbers: number[] | null;
  case_lengths: number[];
  notes: string[];
  table: TableDescription | null;
}

interface TargetAxis extends Axis {
  range: [number, number];
}

interface Axis {
  name: string;
  categories: string[] | null;
}

interface MarkerList {
  x: number[];
  y: number[];
  label: number[];
  count: number[];
  row: number[];
}

interface TableDescription {
  columns: ColumnSummary[];
  label: number;
  regression: boolean;
  used: number[];
  axes: number[];
  credit: string;
}

interface ColumnSummary {
  name: string;
  categories: number;
  missing: number;
  unfit: string | null;
}

interface ProbeResponse {
  prediction: number[];
  tree_prediction: number[] | null;
}

interface SpotResponse {
  position: (number | null)[];
  prediction: number[];
  y_pred: number;
  tree_y_pred: number[];
  tree_predictions: number[][];
  total: VoteSum;
  marker_weights: number[];
  weighted_row_count: number;
  point: TrainingPoint | null;
}

interface VoteSum {
  tree_count: number;
  sums: number[];
  vote_counts: number[] | null;
  tied_classes: number[];
}

interface TrainingPoint {
  row: number;
  y_true: number;
  is_test: boolean;
  oob_mask: boolean[];
  oob_prediction: number[] | null;
  oob_y_pred: number | null;
  oob_total: VoteSum | null;
}

interface CurveResponse {
  parameter: "depth" | "trees";
  stages: number[];
  training: (number | null)[];
  oob: (number | null)[];
  test: (number | null)[] | null;
  bayes_accuracy: number | null;
}

interface ConfusionResponse {
  measured_on: "oob" | "test" | "training";
  available: ("oob" | "test" | "training")[];
  row_count: number;
  score: number | null;
  matrix: ConfusionMatrix | null;
  errors: RegressionErrors | null;
}

interface ConfusionMatrix {
  counts: number[][];
  recall: (number | null)[];
  precision: (number | null)[];
  baseline_class: number;
  baseline_accuracy: number;
  cell_markers: MarkerList | null;
}

interface RegressionErrors {
  y_true: number[];
  y_pred: number[];
  mse: number | null;
  baseline_mse: number | null;
}

interface FoldResponse {
  fold_count: number;
  row_count: number;
  score: number | null;
}

interface GalleryResponse {
  first_tree: number;
  tree_count: number;
  images: string[];
  leaf_counts: number[];
  depths: number[];
}

interface TreeResponse {
  tree: number | null;
  image: string;
  bounds: [number, number, number, number];
  sample_counts: number[];
  sampled_once: number;
  sampled_repeatedly: number;
  oob_count: number;
  expected_oob_fraction: number;
}

interface FlowchartResponse extends Diagram {
  tree: number;
}

interface Diagram {
  svg: string;
  root: TreeNode;
  boxes: Record<string, [number, number, number, number][]>;
  query_path: string;
}

interface TreeNode extends NodeSummary {
  path: string;
  y_pred: number;
  leaf_count: number;
  rule?: string;
  gain?: number;
  branch?: string;
  missing_branch?: string;
  children?: TreeNode[];
}

interface NodeSummary {
  sample_count: number;
  weight: number;
  impurity: number;
  value: number[];
  class_counts: number[] | null;
}

interface CutResponse {
  node: TreeNode;
  boxes: [number, number, number, number][];
  searches: FeatureSearch[];
  best_unsampled: FeatureSearch | null;
  selected_feature?: number;
}

interface FeatureSearch extends Axis {
  feature: number;
  axis: number | null;
  thresholds: number[];
  gains: number[];
  best: BestSplit | null;
}

interface BestSplit {
  rule: string;
  threshold: number | null;
  gain: number;
}

interface StepResponse {
  split: number;
  split_count: number;
  plot: TreeResponse;
  diagram: Diagram;
  search: CutResponse | null;
}

interface ManualResponse {
  plot: TreeResponse;
  diagram: Diagram;
  ignored_split_count: number;
  scores: TreeScores;
  cart_scores: TreeScores;
  test_row_count: number;
  leaf: TreeNode;
  features: FeatureCandidates[];
  greedy_entry: string | null;
}

interface TreeScores {
  leaf_count: number;
  training: number | null;
  test: number | null;
}

interface FeatureCandidates extends Axis {
  feature: number;
  axis: number | null;
  candidates: Candidate[] | null;
}

interface Candidate {
  entry: string;
  rule: string;
  threshold: number | null;
  gain: number;
  children: NodeSummary[];
}

interface RulesResponse {
  text: string;
}

interface SampleResponse {
  tree: number;
  has_bootstrap: boolean;
  rows: number[];
  y_true: number[];
  draws: number[];
  oob_counts: number[];
  stages: number[];
  expected_oob_fractions: number[];
  tree_oob_fractions: number[];
  mean_oob_fractions: number[];
  tree_draws: number[][] | null;
}

interface VotesResponse {
  first_tree: number;
  rows: number[];
  y_true: number[];
  loss: number[][];
  oob_mask: boolean[][];
  forest_loss: number[];
  oob_loss: (number | null)[];
  diversity: DiversitySummary;
}

interface DiversitySummary {
  measured_on: "folds" | "oob" | "test" | null;
  tree_count: number;
  tree_score: number | null;
  forest_score: number | null;
  correlation: number | null;
  correlation_measured_on: "folds" | "oob" | "test" | null;
  agreement: number | null;
}

interface RefitResponse {
  bounds: [number, number, number, number];
  markers: MarkerList;
  tree: RefitResult;
  forest: RefitResult;
}

interface RefitResult extends ScoredImage {
  outline: string;
  y_pred: number[];
}

interface ScoredImage {
  image: string;
  score: number | null;
}

interface SweepResponse {
  page_count: number;
  varied: "folds" | "samples" | "seeds";
  fit_count: number;
  range: [number, number];
  values: number[];
  results: Record<string, (number | null)[]>;
  bayes_error: number | null;
}

interface BayesResponse {
  error: number;
  boundary: [number, number][][];
}

interface RivalResponse {
  result: BaselineResult | null;
}

interface BaselineResult extends ScoredImage {
  bounds: [number, number, number, number];
  training_row_count: number;
}

interface RoundsResponse {
  fold_count: number;
  scores: RoundScores | null;
}

interface RoundScores {
  stages: number[];
  training: (number | null)[];
  test: (number | null)[];
  is_subsampled: boolean;
}

interface ImportanceResponse {
  names: string[];
  impurity: number[];
  permutation: number[] | null;
}

interface DependenceResponse {
  feature_names: string[];
  feature: number;
  target_class: number | null;
  axis: Axis;
  category_count: number;
  xs: number[];
  average: number[];
  averaged_row_count: number;
  curves: IndividualCurve[];
  selected_curve: IndividualCurve | null;
}

interface IndividualCurve {
  row: number;
  ys: number[];
}

interface UsageResponse {
  tree: number;
  names: string[];
  split_counts: number[];
  row_count: number;
  sampled_row_count: number;
  rows: number[];
  sample_counts: number[];
}

interface FormResponse {
  fields: FormField[];
  case_values: (number | null)[];
  case_indices: number[];
}

interface FormField extends Axis {
  value: number | null;
}

interface PreviewResponse {
  file: ReadReport | null;
  table: TablePreview | null;
  error: string | null;
}

interface ReadReport {
  sheets: string[];
  sheet: number;
  encoding: string;
  header_row: number | null;
  decimal: "comma" | "point";
  rows: RawRow[];
  skipped_columns: number[];
}

interface RawRow {
  number: number;
  role: "data" | "header" | "skipped";
  cells: string[];
}

interface TablePreview extends TableDescription {
  row_count: number;
  first_rows: string[][];
  notes: string[];
  is_target_inferred: boolean;
}

interface ScriptResponse {
  forest: string;
  sklearn: string;
}

interface GoalResult {
  is_met: boolean;
  conditions: ConditionResult[];
  changed_settings: string[];
}

interface ConditionResult {
  requirement: string;
  value: number | null;
  value_text: string;
  is_met: boolean;
}

interface GuessResult {
  verdict: "correct" | "too high" | "too low";
  answer_text: string;
  tolerance_text: string;
}

interface PageConfig {
  settings: Record<string, SettingSchema>;
  syntheticDatasets: Record<string, SyntheticDefaults>;
  descriptions: Record<string, string>;
  publishedTables: Record<string, TableFile>;
  colors: string[];
  colorNames: string[];
  markers: string[];
  missingMarkers: string[];
  treesPerPage: number;
  confidenceThreshold: number;
  defaultControls: string[];
  defaultPanels: string[];
  maxFileBytes: number;
  maxDrawnPoints: number;
  buildHash: string;
  staticUrl: string;
  plotlyUrl: string;
  pyodide: PyodideConfig | null;
  providedFileUrl: string | null;
  providedModel: ProvidedModelConfig | null;
  lanShare: LanShare | null;
}

interface SettingSchema {
  allowed: string;
  default: string | number | boolean | null;
  description: string;
  enum?: string[];
  isBounds?: boolean;
  logarithmic?: boolean;
  maxLength?: number;
  maximum?: number;
  minimum?: number;
  part: string;
  pattern?: string;
  slider?: number;
  title: string;
  type?: string;
}

interface SyntheticDefaults {
  points: number;
  noise: number;
}

interface TableFile {
  fileName: string;
  url: string;
}

interface PyodideConfig {
  runtimeUrl: string;
  prerendered: PrerenderedResponse[];
}

interface PrerenderedResponse {
  settings: Record<string, string | number | boolean | null>;
  url: string;
}

interface ProvidedModelConfig {
  name: string;
  hasTrainingRows: boolean;
  defaults: Record<string, string | number | boolean | null>;
}

interface LanShare {
  url: string;
  qrCode: string;
}

interface Settings {
  dataset: string;
  points: number | null;
  noise: number | null;
  seed: number;
  flip: number;
  copies: number;
  useless: boolean;
  test_size: number;
  label: number | null;
  task: "auto" | "classification" | "regression";
  columns: string;
  sheet: string;
  header_row: number | null;
  encoding: string;
  decimal: "auto" | "comma" | "point";
  x: number | null;
  y: number | null;
  train: "all" | "axes";
  trees: number;
  depth: number;
  bootstrap: boolean;
  random_feature: boolean;
  features: number | null;
  sample: number;
  min_split: number;
  min_leaf: number;
  max_leaves: number | null;
  ccp_alpha: number;
  criterion: "entropy" | "gini";
  class_weight: "balanced" | "none";
  vote: "average" | "majority";
  forest_seed: number;
  zoom: string;
  row: number | null;
  spot: string;
  point: number | null;
  case: string;
  tree: number | null;
  node: string;
  build: "auto" | "cart" | "hand" | "inspect" | "steps";
  split: number;
  splits: string;
  curve: "depth" | "trees";
  background: "dependence" | "slice";
  dependence: number | null;
  dependence_class: number | null;
  scored_on: "auto" | "oob" | "test" | "training";
  cell: string;
  grid: number;
  grid_height: number | null;
  keep_aspect: boolean;
  dark: boolean;
  omit: string;
  page: number;
  unfold: string;
  diagram_width: number;
  diagram_height: number;
  split_feature: number | null;
  rival: "boosting" | "forest" | "knn" | "knn_scaled" | "line" | "net" | "svm" | "tree";
  check: string;
  mistakes: boolean;
  confusion: boolean;
  tab: "compare" | "features" | "score" | "trees" | "votes";
  focus: string;
  compare: "boosting" | "pin" | "refits" | "rivals" | "switches";
  pin: string;
  sweep: "ccp_alpha" | "depth" | "features" | "max_leaves" | "min_leaf" | "none" | "sample" | "trees";
  measure: "bias" | "correlation" | "error" | "variance";
  overlay: "features" | "none" | "tree";
  bayes: boolean;
  theme: "auto" | "dark" | "light";
  embed: boolean;
  controls: string;
  panels: string;
  lesson: string;
  step: number;
  scene: string;
}

interface Lesson {
  name: string;
  title: string;
  summary: string;
  steps: Step[];
  added: boolean;
  language?: string;
  direction?: "ltr" | "rtl";
}

interface Step {
  title: string;
  staging: StepSettings;
  html: StepHtml;
  question?: Question;
  goal?: Goal;
  labels?: Record<string, string>;
}

interface StepSettings {
  scene: Record<string, string | number | boolean | null>;
  then: Record<string, string | number | boolean | null>;
  fragment: string;
}

interface StepHtml {
  text: string;
  predict?: string;
  try?: string;
  hint?: string;
  see?: string;
}

interface Question {
  choices: Choice[];
  number: NumberQuestion | null;
  feedback_html: string;
}

interface Choice {
  text: string;
  html: string;
  feedback_html: string;
  is_correct: boolean;
}

interface NumberQuestion {
  answer: Measure | number;
  tolerance: number;
  is_percent: boolean;
  settings: Record<string, string | number | boolean | null>;
}

interface Measure {
  quantity: "accuracy" | "lowest_recall" | "mse" | "precision" | "r2" | "recall" | "depth" | "leaves" | "trees";
  rows: "oob" | "test" | "training" | null;
  class_name: string | null;
  is_manual: boolean;
}

interface Goal {
  conditions: Condition[];
  scene: Record<string, string | number | boolean | null>;
  unlocked: string[];
}

interface Condition {
  measure: Measure;
  operator: "<" | "<=" | "=" | ">" | ">=";
  threshold: number;
}
