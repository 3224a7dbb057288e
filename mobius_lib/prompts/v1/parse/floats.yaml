# Words that open a caption, in any case, with or without a full stop.
figure_words: [
  figure, fig, figura, figur, figuur, abbildung, abb, bild, graph, gráfico, gráfica, grafico, grafik, graphique,
  chart, plot, diagram, illustration, ilustración, imagen, imagem, image, photo, rysunek, rys, wykres, obrázek, obr,
  slika, kuva, kuvio, şekil, gambar, hình, σχήμα, εικόνα, рисунок, рис, 图, 圖, 図, 그림,
]
table_words: [
  table, tab, tabla, tabela, tabella, tabelle, tableau, tabel, tabell, tabulka, tablo, taula, taulukko, cuadro,
  quadro, bảng, πίνακας, таблица, таблиця, табл, 表, 표,
]
# A word before those that puts a letter before the number.
caption_prefixes: {supplementary: S, supplemental: S, supporting: S, extended data: ED, appendix: ""}
# After "Figure 2", these make a sentence and not a caption.
sentence_words: [
  shows, show, showed, shown, is, are, was, has, and, to, in, of, for, also, above, below, gives, depicts, displays,
  illustrates, presents, represents, plots, compares, contains, lists, summarises, summarizes, describes,
  demonstrates, indicates, provides, reveals, we, it, can, muestra, mostra, montre, zeigt, ist, viser, visar, toont,
  показывает, 所示, 显示, 给出, 中, 为, 是,
]
# Ruled boxes that are not tables.
box_words: [algorithm, algorithme, algoritmo, algorithmus, listing, box, theorem, example]
