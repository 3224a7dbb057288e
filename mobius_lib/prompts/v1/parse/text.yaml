# Headings of a bibliography, in lower case and without their number.
reference_headings: [
  references, reference, bibliography, literature, literature cited, works cited, cited works, references and notes,
  list of references, sources, referencias, referências, referências bibliográficas, bibliografía, bibliografia,
  références, bibliographie, literatur, literaturverzeichnis, quellen, referenties, referenser, referanser, literatura,
  riferimenti bibliografici, kaynaklar, kaynakça, daftar pustaka, литература, список литературы, 参考文献, 参考资料,
  참고문헌,
]
