//! `cargo bench -p geb-extract`: the greedy extractors as graphs grow, `best`, and reading JSON.

use criterion::{BenchmarkId, Criterion, Throughput};
use geb_extract::{Best, Extractor, Family, Greedy, GreedyDag, NamedGraph, Options};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    scale(&mut criterion);
    proofs(&mut criterion);
    reading(&mut criterion);
    criterion.final_summary();
}

fn scale(criterion: &mut Criterion) {
    let extractors: [(&str, &dyn Extractor); 2] = [("greedy", &Greedy), ("greedy-dag", &GreedyDag)];
    for (family, sizes) in [
        (Family::Cyclic, [25_000, 250_000]),
        (Family::Chain, [10_000, 100_000]),
    ] {
        let mut group = criterion.benchmark_group(format!("scale/{family}"));
        for size in sizes {
            let graph = family.generate(size, 0);
            group.throughput(Throughput::Elements(graph.node_count() as u64));
            for (name, extractor) in extractors {
                group.bench_function(BenchmarkId::new(name, graph.node_count()), |bencher| {
                    bencher.iter(|| extractor.extract(&graph, &Options::default()));
                });
            }
        }
    }
}

fn proofs(criterion: &mut Criterion) {
    for (family, size) in [
        (Family::Cyclic, 60),
        (Family::SetCover, 60),
        (Family::Tensor, 24),
    ] {
        let graph = family.generate(size, 0);
        criterion.bench_function(&format!("best/{family}"), |bencher| {
            bencher.iter(|| Best.extract(&graph, &Options::default()));
        });
    }
}

fn reading(criterion: &mut Criterion) {
    let mut bytes = Vec::new();
    let named = NamedGraph::numbered(Family::Cyclic.generate(25_000, 0), |_| "f".into());
    named
        .write_json(&mut bytes)
        .expect("memory takes any write");
    let text = String::from_utf8(bytes).expect("JSON is UTF-8");
    criterion.bench_function("read", |bencher| {
        bencher.iter(|| NamedGraph::from_json(&text))
    });
}
